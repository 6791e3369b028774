import { start } from "./pkg/host.js";
import { runPageTask } from "./pkg/offscreen-client.js";

start(chrome, (windowId) => chrome.sidePanel.open({ windowId }), runPageTask);
chrome.sidePanel
  .setPanelBehavior({ openPanelOnActionClick: true })
  .catch((error) => console.error("The toolbar icon cannot open the panel:", error));
