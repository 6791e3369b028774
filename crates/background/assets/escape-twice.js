// In a page that is being recorded: tells the background when the user presses Escape twice. The page still gets every
// key.
if (globalThis.outriggerEscape !== document) {
  globalThis.outriggerEscape = document;
  const [MAX_GAP_MS, INPUT_METHOD_KEY] = [1000, 229];
  let firstAt = -Infinity;
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    if (!event.isTrusted || event.repeat) return;
    const isEscape = event.key === "Escape" && !event.isComposing && event.keyCode !== INPUT_METHOD_KEY;
    // Once the extension has been reloaded, this script has no id and nobody to tell.
    if (isEscape && event.timeStamp - firstAt <= MAX_GAP_MS && chrome.runtime?.id) {
      chrome.runtime.sendMessage("escape-twice", () => chrome.runtime.lastError);
    }
    firstAt = isEscape ? event.timeStamp : -Infinity;
  };
  window.addEventListener("keydown", onKeyDown, true);
}
