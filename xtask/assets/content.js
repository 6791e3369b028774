// Wraps the content script's WASM build. The build replaces each `INSERT` comment and `WASM_BASE64`.
(() => {
  // A window can outlive its first, blank document, so the mark names the document.
  if (globalThis.outriggerDocument === document) return "ready";
  try {
    void new WebAssembly.Module(new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]));
  } catch {
    // An empty module fails to compile only where the page's CSP forbids WebAssembly.
    return "refused";
  }

  /** @param {string} base64 */
  const decode = (base64) => {
    if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return bytes;
  };

  /* INSERT PAGE READER */
  /* INSERT GLUE */
  wasm_bindgen.initSync({ module: new WebAssembly.Module(decode("WASM_BASE64")) });
  globalThis.outriggerDocument = document;
  return "ready";
})();
