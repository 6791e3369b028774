// In a page that is being recorded: tells the background when the user presses Escape twice. It takes no key from the page.
if (globalThis.outriggerEscape !== document) {
  globalThis.outriggerEscape = document;
  const [WITHIN_MS, INPUT_METHOD_KEY] = [1000, 229];
  let firstAt = -Infinity;
  /** @param {KeyboardEvent} event */
  const hear = (event) => {
    if (!event.isTrusted || event.repeat) return;
    const isEscape = event.key === "Escape" && !event.isComposing && event.keyCode !== INPUT_METHOD_KEY;
    // Once the extension has been reloaded, this script has no id and nobody to tell.
    if (isEscape && event.timeStamp - firstAt <= WITHIN_MS && chrome.runtime?.id) {
      chrome.runtime.sendMessage("escape-twice", () => chrome.runtime.lastError);
    }
    firstAt = isEscape ? event.timeStamp : -Infinity;
  };
  window.addEventListener("keydown", hear, true);
}
