// Starts the background module. Chrome wakes its worker only for listeners that were added before the first await, so
// they are all added here and their events wait for the module.
import init, * as host from "./background.js";
import localSettings from "./local-settings.js";

/**
 * @param {typeof chrome} api The browser's extension namespace.
 * @param {(windowId: number) => Promise<void>} openPanel
 * @param {import("./page-tasks.js").RunPageTask} runPageTask
 */
export function start(api, openPanel, runPageTask) {
  const ready = init({ module_or_path: api.runtime.getURL("pkg/background_bg.wasm") }).then(() =>
    host.start(localSettings, runPageTask),
  );
  /** @param {() => void} deliver */
  const whenReady = (deliver) => {
    ready.then(deliver).catch((error) => {
      console.error("Outrigger's background failed:", error);
      restartAfter(error);
    });
  };

  let restarting = false;
  /**
   * A panic leaves the module's memory in any state, so nothing of it is trusted again. `crash.rs` reports it.
   * @param {unknown} error
   */
  const restartAfter = (error) => {
    if (!(error instanceof WebAssembly.RuntimeError) || restarting) return;
    restarting = true;
    api.storage.local
      .set({ crashed: String(Date.now()) })
      .catch((refusal) => console.error("Outrigger could not note its crash:", refusal))
      .finally(() => api.runtime.reload());
  };
  addEventListener("error", (event) => restartAfter(event.error));
  addEventListener("unhandledrejection", (event) => restartAfter(event.reason));

  api.runtime.onConnect.addListener((port) => {
    port.onMessage.addListener((message) => whenReady(() => host.on_port_message(port, String(message))));
    port.onDisconnect.addListener(() => whenReady(() => host.on_port_closed(port)));
  });
  api.runtime.onMessage.addListener((text, { tab }) => {
    const id = tab?.id;
    if (id !== undefined && typeof text === "string") whenReady(() => host.on_page_message(id, text));
  });
  api.debugger?.onEvent.addListener((source, method, parameters) =>
    whenReady(() => host.on_debugger_event(source, method, parameters)),
  );
  api.tabs.onRemoved.addListener((tab, how) => whenReady(() => host.on_tab_closed(tab, how.isWindowClosing)));
  api.webRequest.onResponseStarted.addListener(
    ({ url, ip }) => whenReady(() => host.on_document_answered(url, ip ?? "")),
    { urls: ["http://*/*", "https://*/*"], types: ["main_frame", "sub_frame", "object"] },
  );
  api.notifications.onClicked.addListener((id) => whenReady(() => host.on_notification_clicked(id)));
  api.contextMenus.onClicked.addListener(({ selectionText }, tab) => {
    if (tab?.id === undefined || !selectionText) return;
    const { id, windowId } = tab;
    // Browsers open a panel only from within the click's own handler.
    openPanel(windowId).catch((error) => console.error("Outrigger could not open its panel:", error));
    whenReady(() => host.on_selection(id, selectionText));
  });
  // Starting the module also resumes any run that was under way. Alarms may not survive a restart, hence `onStartup`.
  api.alarms.onAlarm.addListener(() => whenReady(() => host.on_wake()));
  api.runtime.onStartup.addListener(() => whenReady(() => host.on_wake()));
}
