// Runs in the panel before it starts, with `api` as the browser's namespace. See panel.rs.

/** Resolves with the time once a frame with a reply in the conversation has been drawn. */
const drawn = async () => {
  const frame = () => new Promise(requestAnimationFrame);
  do await frame();
  while (!document.querySelector(".log .reply")?.checkVisibility());
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now();
};

const listeners = [];
const connect = api.runtime.connect;
api.runtime.connect = (options) => {
  const port = connect(options);
  const addListener = (listener) => {
    listeners.push(listener);
    port.onMessage.addListener(listener);
  };
  const { onDisconnect } = port;
  const [postMessage, disconnect] = [(text) => port.postMessage(text), () => port.disconnect()];
  return { onMessage: { addListener }, onDisconnect, postMessage, disconnect };
};

window.timers = {
  opening: drawn(),

  async reopening(selector) {
    const start = performance.now();
    document.querySelector(selector).click();
    return (await drawn()) - start;
  },

  /** Hands the panel each text as a delta and lays the page out after it. Gives the time for each `part` of them. */
  async streaming(conversation, json, part) {
    const times = [];
    for (const texts = JSON.parse(json); texts.length; ) {
      await drawn();
      const start = performance.now();
      for (const text of texts.splice(0, part)) {
        const message = JSON.stringify({ type: "delta", conversation, delta: { kind: "text", text } });
        listeners.forEach((listener) => listener(message));
        for (let turn = 0; turn < 20; turn++) await Promise.resolve();
        document.querySelector(".streaming").getBoundingClientRect();
      }
      times.push(performance.now() - start);
    }
    return times;
  },
};
