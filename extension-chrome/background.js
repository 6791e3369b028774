import { start } from "./pkg/host.js";
import { errand } from "./pkg/offscreen-line.js";

start(chrome, (windowId) => chrome.sidePanel.open({ windowId }), errand);
chrome.sidePanel
  .setPanelBehavior({ openPanelOnActionClick: true })
  .catch((error) => console.error("The toolbar icon cannot open the panel:", error));
