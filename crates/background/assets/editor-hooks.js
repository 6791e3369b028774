// Runs among a page's own scripts while a run works on a code editor there, because only here can the editor's own
// interface be reached. It talks to the content script through DOM events, and has no access to the extension.
(() => {
  if (!dispatchEvent(new CustomEvent("outrigger-editor-hooks", { cancelable: true }))) return;

  /**
   * Lines and columns count from 0. `insert` replaces the selection with exactly that text.
   * @typedef {{ offset: number, line: number, column: number }} Place
   * @typedef {{ read(): string, isReadOnly(): boolean, select(from: Place, to: Place): void, insert(text: string): void }} Editor
   */

  /** @type {(view: any) => Editor} */
  const codeMirror6 = (view) => ({
    read: () => view.state.doc.toString(),
    isReadOnly: () => view.state.readOnly,
    select: (from, to) => view.dispatch({ selection: { anchor: from.offset, head: to.offset }, scrollIntoView: true }),
    insert: (text) => view.dispatch(view.state.replaceSelection(text), { userEvent: "input.paste", scrollIntoView: true }),
  });

  /** @type {(editor: any) => Editor} */
  const codeMirror5 = (editor) => ({
    read: () => editor.getValue("\n"),
    isReadOnly: () => editor.isReadOnly(),
    select: (from, to) => editor.setSelection({ line: from.line, ch: from.column }, { line: to.line, ch: to.column }),
    insert: (text) => editor.replaceSelection(text, "end", "paste"),
  });

  /** @type {(editor: any) => Editor} */
  const ace = (editor) => ({
    read: () => editor.session.getDocument().getAllLines().join("\n"),
    isReadOnly: () => editor.getReadOnly(),
    select(from, to) {
      const [start, end] = [from, to].map(({ line, column }) => ({ row: line, column }));
      editor.selection.setSelectionRange({ start, end });
      editor.renderer.scrollCursorIntoView();
    },
    insert(text) {
      // Ace takes a document's line ending from the text that replaces all of it.
      const lines = text.replaceAll("\n", editor.session.getDocument().getNewLineCharacter());
      editor.selection.moveToPosition(editor.session.replace(editor.getSelectionRange(), lines));
      editor.renderer.scrollCursorIntoView();
    },
  });

  /** @type {(editor: any, monaco: any) => Editor} */
  const monacoEditor = (editor, monaco) => ({
    read: () => editor.getModel().getLinesContent().join("\n"),
    isReadOnly: () => editor.getOption(monaco.editor.EditorOption.readOnly),
    select(from, to) {
      editor.setSelection(new monaco.Range(from.line + 1, from.column + 1, to.line + 1, to.column + 1));
      editor.revealRangeInCenterIfOutsideViewport(editor.getSelection(), monaco.editor.ScrollType.Immediate);
    },
    insert(text) {
      const caretAfter = (/** @type {any[]} */ [{ range }]) => [monaco.Selection.fromPositions(range.getEndPosition())];
      editor.pushUndoStop();
      editor.executeEdits("paste", [{ range: editor.getSelection(), text }], caretAfter);
      editor.pushUndoStop();
    },
  });

  /** @type {(element: any) => Editor | undefined} */
  function editorOf(element) {
    const monaco = Reflect.get(window, "monaco");
    const known = monaco?.editor?.getEditors?.().find((/** @type {any} */ editor) => editor.getDomNode() === element);
    const view = element.cmTile?.root?.view ?? element.cmView?.view;
    if (known) return monacoEditor(known, monaco);
    if (view) return codeMirror6(view);
    if (element.CodeMirror) return codeMirror5(element.CodeMirror);
    return element.env?.editor && ace(element.env.editor);
  }

  /** @type {(text: string, offset: number) => Place} */
  function placeIn(text, offset) {
    const lines = text.slice(0, offset).split("\n");
    return { offset, line: lines.length - 1, column: lines[lines.length - 1].length };
  }

  const lifetime = new AbortController();
  /** @type {(name: string, listener: (event: any) => void) => void} */
  const on = (name, listener) => addEventListener(`outrigger-${name}`, listener, { signal: lifetime.signal });
  /**
   * The event comes from the editor's element, and is cancelled once the work is done.
   * @type {(name: string, work: (editor: Editor, detail: string) => void) => void}
   */
  const onEditor = (name, work) =>
    on(`editor-${name}`, (event) => {
      const editor = editorOf(event.composedPath()[0]);
      if (!editor) return;
      work(editor, event.detail);
      event.preventDefault();
    });

  onEditor("read", (editor) => dispatchEvent(new CustomEvent("outrigger-editor-text", { detail: editor.read() })));
  onEditor("select", (editor, offsets) => {
    const [from, to] = offsets.split(" ").map((offset) => placeIn(editor.read(), Number(offset)));
    editor.select(from, to);
  });
  onEditor("insert", (editor, text) => editor.isReadOnly() || editor.insert(text));
  on("editor-hooks", (event) => event.preventDefault());
  on("release", () => lifetime.abort());
})();
