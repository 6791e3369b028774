// Wraps the content script's wasm2js build, for pages whose CSP refuses WebAssembly. The build replaces each `INSERT`
// comment.
(() => {
  if (globalThis.outriggerDocument === document) return "ready";

  /* INSERT TRANSLATION */

  // Shadows the real one, so that wasm-bindgen's glue runs unchanged.
  const WebAssembly = {
    Module: class {},
    Instance: class {
      /**
       * @param {unknown} _module
       * @param {object} imports
       */
      constructor(_module, imports) {
        this.exports = instantiate(imports);
      }
    },
  };

  /* INSERT PAGE READER */
  /* INSERT GLUE */
  wasm_bindgen.initSync({ module: new WebAssembly.Module() });
  globalThis.outriggerDocument = document;
  return "ready";
})();
