// Runs in the control page, where it relays between the runner and the extension's APIs and Ports. See bridge.rs.

/** @param {string | null} url Null if the runner will call `outriggerExchange` instead. */
globalThis.outriggerRelay = async (url) => {
  const api = globalThis.browser ?? globalThis.chrome;
  /** @type {Map<number, any>} */
  const ports = new Map();
  /** @type {object[]} */
  const outbox = [];
  let sending = false;

  /** One request at a time keeps the messages in order. @param {object} message */
  async function send(message) {
    outbox.push(message);
    if (sending || url === null) return;
    sending = true;
    while (outbox.length) await fetch(url, { method: "POST", body: JSON.stringify(outbox.splice(0)) });
    sending = false;
  }

  /** Runs in a page. @param {string} body */
  async function evaluate(body) {
    let run;
    try {
      // oxlint-disable-next-line no-eval -- Running a test's script is the purpose.
      run = (0, eval)(`async () => {${body}\n}`);
    } catch (error) {
      return error instanceof SyntaxError ? { error: String(error) } : { refused: true };
    }
    try {
      return { json: JSON.stringify((await run()) ?? null) };
    } catch (error) {
      return { error: String(error) };
    }
  }

  /** @type {Record<string, (command: any) => unknown>} */
  const handlers = {
    call({ path, args }) {
      const names = path.split(".");
      const method = names.pop();
      return names.reduce((/** @type {any} */ owner, /** @type {string} */ name) => owner[name], api)[method](...args);
    },
    async evaluate({ tab, frame, body }) {
      const target = { tabId: tab, frameIds: [frame] };
      const script = { func: evaluate, args: /** @type {[string]} */ ([body]), injectImmediately: true };
      return (await api.scripting.executeScript({ target, world: "MAIN", ...script }))[0]?.result;
    },
    connect({ port: id, name }) {
      const port = api.runtime.connect({ name });
      ports.set(id, port);
      port.onMessage.addListener((/** @type {string} */ text) => send({ type: "message", port: id, text }));
      port.onDisconnect.addListener(() => send({ type: "closed", port: id }));
    },
    post: ({ port, text }) => ports.get(port).postMessage(text),
    disconnect({ port }) {
      ports.get(port).disconnect();
      ports.delete(port);
    },
  };

  /** @param {any} command */
  async function execute(command) {
    try {
      const value = await handlers[command.type](command);
      if (command.id) await send({ type: "done", id: command.id, result: { Ok: value ?? null } });
    } catch (error) {
      // Only posting to a closed Port fails without an id, and `closed` has already reported that.
      if (command.id) await send({ type: "done", id: command.id, result: { Err: String(error) } });
    }
  }

  // On the window, as Firefox gives each of the driver's scripts a global of its own. The commands come as JSON.
  /** @type {any} */ (window).outriggerExchange = async (/** @type {string} */ given) => {
    JSON.parse(given).forEach(execute);
    await new Promise((resolve) => setTimeout(resolve, 50));
    return JSON.stringify(outbox.splice(0));
  };
  if (url === null) return;
  for (;;) (await (await fetch(url, { cache: "no-store" })).json()).forEach(execute);
};
