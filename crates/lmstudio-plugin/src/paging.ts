// Cuts long text into parts that fit a model's window.

/** Part `number` of `text`, from 1. A part that is not the last ends by naming the next. */
export function textPart(text: string, number: number, characters: number): string {
  const starts = [0];
  for (let start = 0; text.length - start > characters; starts.push(start)) {
    start += breakPoint(text.slice(start, start + characters));
  }
  if (number > starts.length) throw new Error(`There is no page=${number}. The last is page=${starts.length}.`);
  const content = text.slice(starts[number - 1], starts[number]).trim();
  // Answers cite a PDF's pages, so a part that begins within one says which.
  const open = text.slice(0, starts[number - 1]).match(/^\[page \d+(?=\]$)/gm)?.at(-1);
  const before = open && !content.startsWith("[page ") ? `${open}, continued]\n` : "";
  return `${before}${content}${number < starts.length ? `\n[more: page=${number + 1}]` : ""}`;
}

/** Where to cut: at the last paragraph, line or word break in the second half, or else after a whole character. */
function breakPoint(text: string): number {
  const gap = ["\n\n", "\n", " "].map((it) => text.lastIndexOf(it)).find((index) => index > text.length / 2);
  return gap ?? text.length - Number(/[\uD800-\uDBFF]$/.test(text));
}
