import { runPageTask } from "./pkg/page-tasks.js";
import { start } from "./pkg/host.js";

start(browser, () => browser.sidebarAction.open(), runPageTask);
// Firefox opens a sidebar only from within the click's own handler.
browser.browserAction.onClicked.addListener(() => browser.sidebarAction.toggle());
