// Starts the panel's WebAssembly module on the side panel or the Options page.
import init, { startOptions, startPanel } from "./panel.js";

await init({ module_or_path: new URL("panel_bg.wasm", import.meta.url) });
if (document.body.classList.contains("options")) {
  startOptions();
} else {
  startPanel();
}
