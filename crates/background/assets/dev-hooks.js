// Runs among a page's own scripts during a run in Dev mode, because only here can their console, listeners and values
// be seen. It answers the content script through DOM events, decides nothing, and has no access to the extension.
(() => {
  /** @type {(name: string, detail?: string) => boolean} */
  const dispatch = (name, detail) =>
    !dispatchEvent(new CustomEvent(`outrigger-dev-${name}`, { detail, cancelable: true }));
  if (dispatch("start")) return;

  // Each text is longer than what a model is shown of it, so that a secret is masked before it is cut.
  const [CODE_CHARS, MESSAGE_CHARS, BODY_CHARS, RESULT_CHARS] = [900, 2500, 8500, 20_500];
  const [MAX_MESSAGES, MAX_BODIES, MAX_LISTENERS, MAX_ITEMS, MAX_DEPTH] = [200, 30, 200, 100, 6];

  /**
   * Any value as text. It calls no getter, and stops at cycles, DOM nodes and `maxChars` characters.
   * @type {(value: unknown, maxChars: number) => string}
   */
  function preview(value, maxChars) {
    let out = "";
    /** @type {(it: any, within: unknown[]) => unknown} */
    const write = (it, within) => {
      if (typeof it === "string") {
        const text = it.slice(0, maxChars);
        return (out += within.length ? JSON.stringify(text) : text);
      }
      if (typeof it === "function") return (out += `[function ${it.name}]`);
      if (typeof it !== "object" || !it || it instanceof RegExp) return (out += String(it));
      if (within.includes(it)) return (out += "[circular]");
      if (it === window || it instanceof Node) return (out += label(it));
      if (it instanceof Error) return (out += `${it}${frames(it.stack).slice(0, 5).join("")}`);
      if (within.length > MAX_DEPTH) return (out += "[…]");
      if (it instanceof Date || it instanceof URL || it instanceof DOMRectReadOnly) return (out += JSON.stringify(it));
      // Following an iterator would use it up.
      const isList = Symbol.iterator in it && !("next" in it);
      const kind = Object.prototype.toString.call(it).slice(8, -1);
      out += (kind === "Object" || kind === "Array" ? "" : `${kind} `) + (isList ? "[" : "{");
      let count = 0;
      for (const item of isList ? it : Object.keys(it)) {
        if (count++) out += ", ";
        if (count > MAX_ITEMS || out.length > maxChars) {
          out += `… ${(isList ? (it.length ?? it.size) : Object.keys(it).length) ?? "more"} in all`;
          break;
        }
        const property = isList ? { value: item } : Object.getOwnPropertyDescriptor(it, item);
        if (!isList) out += `${JSON.stringify(item)}: `;
        if (property && "value" in property) write(property.value, [...within, it]);
        else out += "[getter]";
      }
      return (out += isList ? "]" : "}");
    };
    try {
      write(value, []);
    } catch {
      out += "[unreadable]";
    }
    return out.slice(0, maxChars);
  }
  /** @type {(it: any) => string} */
  const label = (it) =>
    it instanceof Element
      ? `<${it.localName}${it.id ? `#${it.id}` : ""}${["", ...it.classList].slice(0, 4).join(".")}>`
      : (it === window && "window") || it.nodeName;
  /** The page's own lines of a stack. @type {(stack: unknown) => string[]} */
  const frames = (stack) =>
    (String(stack).match(/^(?: +at |[^\s@]*@).*https?:\/\/.*$/gm) ?? []).map((line) => `\n  ${line.trim()}`);

  /** @type {{level: string, text: string, at_ms: number, count: number}[]} */
  const messages = [];
  /** @type {{url: string, at_ms: number, text: string}[]} */
  const bodies = [];
  /** @type {WeakMap<EventTarget, {type: string, listener: any, options: AddEventListenerOptions}[]>} */
  let added = new WeakMap();
  /** @type {{token?: string, started?: boolean, outcome?: {threw: boolean, text: string}}} */
  let script = {};
  // Whether the hooks were in place before any script of the page ran.
  let whole = document.readyState === "loading" && document.scripts.length === 0;
  let [dropped, isLogging] = [0, false];

  /** @type {(level: string, values: unknown[], place?: string) => void} */
  function log(level, [first, ...rest], place = "") {
    // Looking at a proxy can make it log.
    if (isLogging) return;
    isLogging = true;
    const show = (/** @type {unknown} */ value) => preview(value, MESSAGE_CHARS);
    const fill = (/** @type {string} */ mark) => (rest.length ? show(rest.shift()).repeat(+(mark !== "%c")) : mark);
    const words = [show(first).replace(/%[sdifoOc]/g, fill), ...rest.slice(0, 20).map(show)];
    const text = (words.join(" ") + place).slice(0, MESSAGE_CHARS);
    isLogging = false;
    const last = messages.at(-1);
    if (last?.text === text && last.level === level) last.count++;
    else messages.push({ level, text, at_ms: Date.now(), count: 1 });
    if (messages.length <= MAX_MESSAGES) return;
    const firstNonError = messages.findIndex((it) => it.level !== "error");
    dropped += messages.splice(Math.max(firstNonError, 0), 1).length;
  }

  /** @type {(url: string, at_ms: number, text: string) => unknown} */
  const keepBody = (url, at_ms, text) =>
    bodies.push({ url, at_ms, text: text.slice(0, BODY_CHARS) }) > MAX_BODIES && bodies.shift();
  /** @type {(response: Response, at_ms: number) => Promise<void>} */
  async function copyBody(response, at_ms) {
    if (!/json|xml|text\/(?!event-stream)/.test(response.headers.get("content-type") ?? "")) return;
    let text = "";
    for await (const piece of response.clone().body?.pipeThrough(new TextDecoderStream()) ?? []) {
      text += piece;
      if (text.length >= BODY_CHARS) break;
    }
    keepBody(response.url, at_ms, text);
  }

  /** @type {AbortController | undefined} */
  let lifetime;
  function start() {
    if (lifetime && !lifetime.signal.aborted) return;
    const { signal } = (lifetime = new AbortController());
    /** @type {(name: string, listener: (event: any) => void) => void} */
    const on = (name, listener) => addEventListener(name, listener, { signal, capture: true });
    on("error", ({ target, error, message, filename, lineno }) => {
      // A script that does not parse never reaches `run`.
      const isOurs = script.token && !script.started && (!filename || filename.startsWith("blob"));
      if (target !== window) log("error", ["Failed to load", label(target), target.src ?? target.href]);
      else if (isOurs && error instanceof SyntaxError) script.outcome = { threw: true, text: message };
      else log("error", ["Uncaught", error ?? message], frames(error?.stack).length ? "" : ` (${filename}:${lineno})`);
    });
    on("unhandledrejection", ({ reason }) => log("error", ["Uncaught (in promise)", reason]));
    on("securitypolicyviolation", ({ effectiveDirective, blockedURI, sourceFile }) => {
      if (/extension/.test(sourceFile) || blockedURI === "wasm-eval") return;
      log("error", ["Content security policy:", effectiveDirective, "forbids", blockedURI]);
    });
    on("pagehide", stop);

    /** @type {(owner: any, name: string, after: (result: any, args: any[], self: any) => unknown) => void} */
    function wrap(owner, name, after) {
      const native = owner[name];
      const wrapped = (owner[name] = new Proxy(native, {
        apply(_, self, args) {
          const result = Reflect.apply(native, self, args);
          return (signal.aborted ? undefined : after(result, args, self ?? window)) ?? result;
        },
      }));
      signal.addEventListener("abort", () => owner[name] === wrapped && (owner[name] = native));
    }
    for (const level of ["error", "warn", "info", "log", "debug"]) {
      wrap(console, level, (_, args) => log(level, args, frames(new Error().stack)[0]));
    }
    wrap(console, "assert", (_, [holds, ...args]) => void (holds || log("error", ["Assertion failed:", ...args])));
    wrap(window, "fetch", (answer) => {
      const at_ms = Date.now();
      // A body that breaks off is not kept. The page gets that error from its own copy.
      return answer?.then?.((/** @type {Response} */ it) => (copyBody(it, at_ms).catch(() => undefined), it));
    });
    wrap(XMLHttpRequest.prototype, "send", (_, __, request) => {
      const at_ms = Date.now();
      const keep = () =>
        /^(|text|json)$/.test(request.responseType) &&
        keepBody(request.responseURL, at_ms, preview(request.response, BODY_CHARS));
      request.addEventListener("load", keep, { once: true, signal });
    });
    for (const name of ["addEventListener", "removeEventListener"]) {
      wrap(EventTarget.prototype, name, (_, [type, listener, given], target) => {
        const options = typeof given === "object" && given ? given : { capture: given };
        const others = (added.get(target) ?? []).filter(
          (it) => it.type !== type || it.listener !== listener || !it.options.capture !== !options.capture,
        );
        const isNew = name === "addEventListener" && listener && !String(type).startsWith("outrigger-");
        added.set(target, isNew ? [...others.slice(1 - MAX_LISTENERS), { type, listener, options }] : others);
      });
    }
  }
  function stop() {
    lifetime?.abort();
    [added, whole] = [new WeakMap(), false];
  }

  /** Those that were seen being added, and those that can be found on the target. @param {any} target */
  function listenersOf(target) {
    /** @type {(type: string, how: string, handler: any) => object} */
    const row = (type, how, handler) => {
      const code = preview(String(handler.handleEvent ?? handler), CODE_CHARS);
      return { on: label(target), event: String(type), how, code };
    };
    const rows = [];
    for (const key in target) {
      const isHandler = key.startsWith("on") && (key in HTMLBodyElement.prototype || key in Document.prototype);
      if (isHandler && typeof target[key] === "function") rows.push(row(key.slice(2), key, target[key]));
      for (const [name, handler] of key.startsWith("__reactProps$") ? Object.entries(target[key]) : []) {
        if (/^on[A-Z]/.test(name) && handler) rows.push(row(name.slice(2).toLowerCase(), "React", handler));
      }
    }
    const ofJquery = Reflect.get(window, "jQuery")?.["_data"]?.(target, "events") ?? {};
    for (const { type, selector, handler } of Object.values(ofJquery).flat()) {
      rows.push(row(type, `jQuery ${selector ?? ""}`.trim(), handler));
    }
    for (const { type, listener, options } of added.get(target) ?? []) {
      const flags = ["capture", "once", "passive"].filter((flag) => Reflect.get(options, flag));
      if (!options.signal?.aborted) rows.push(row(type, ["addEventListener", ...flags].join(", "), listener));
    }
    return rows;
  }

  /** @type {Record<string, (value: string, event: Event) => unknown>} */
  const answers = {
    console: () => ({ whole, dropped, messages }),
    bodies: () => bodies,
    timings: () =>
      performance.getEntriesByType("resource").slice(-250).map((/** @type {any} */ it) => ({
        url: it.name.slice(0, MESSAGE_CHARS),
        kind: it.initiatorType,
        status: it.responseStatus ?? 0,
      })),
    listeners: (_, event) => ({ whole, path: event.composedPath().map(listenersOf) }),
    expect: (token) => Boolean((script = { token })),
    outcome: () => ({ outcome: script.outcome }),
  };
  /** @type {(name: string, listener: (event: any) => void) => void} */
  const serve = (name, listener) => addEventListener(`outrigger-dev-${name}`, listener, true);
  serve("ask", (event) => {
    const { about, value } = JSON.parse(event.detail);
    // Half of a character that was cut in two would spoil the whole answer.
    const answer = JSON.stringify(answers[about](value, event), (_, it) => it?.toWellFormed?.() ?? it);
    dispatch("answer", answer);
  });
  serve("run", async ({ detail: { token, body } }) => {
    const own = script;
    if (own.token !== token || own.started) return;
    own.started = true;
    try {
      own.outcome = { threw: false, text: preview(await body(), RESULT_CHARS) };
    } catch (error) {
      own.outcome = { threw: true, text: preview(error, RESULT_CHARS) };
    }
  });
  serve("start", (event) => (event.preventDefault(), start()));
  serve("stop", stop);
  start();
})();
