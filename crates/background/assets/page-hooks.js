// Runs among a page's own scripts while a run acts there, because only here can their timers, requests and dialogs
// be seen. It talks to the content script through DOM events, decides nothing, and has no access to the extension.
(() => {
  /**
   * Dispatches an event to the content script, and returns whether that handled it by cancelling it.
   * @type {(name: string, detail?: string, target?: EventTarget) => boolean}
   */
  const dispatch = (name, detail, target = window) =>
    !target.dispatchEvent(new CustomEvent(`outrigger-${name}`, { detail, cancelable: true, composed: true }));
  if (dispatch("arm")) return;

  const MAX_AWAITED_DELAY_MS = 1000;
  // Work that the action started may start more, this many times over, before it counts as the page's own polling.
  const MAX_GENERATIONS = 4;

  const lifetime = new AbortController();
  /** @type {(name: string, listener: (event: any) => void) => void} */
  const on = (name, listener) => addEventListener(`outrigger-${name}`, listener, { signal: lifetime.signal });

  /** @type {(owner: any, name: string, wrapper: (native: Function, args: any[], self: any) => unknown) => void} */
  function wrap(owner, name, wrapper) {
    const native = owner[name];
    const wrapped = new Proxy(native, {
      apply: (_, self, args) =>
        lifetime.signal.aborted
          ? Reflect.apply(native, self, args)
          : wrapper((/** @type {any[]} */ ...given) => Reflect.apply(native, self, given), args, self),
    });
    owner[name] = wrapped;
    lifetime.signal.addEventListener("abort", () => {
      if (owner[name] === wrapped) owner[name] = native;
    });
  }

  /** Unfinished work that follows from the action. @type {Set<unknown>} */
  const awaited = new Set();
  /** Callbacks that a hidden tab would run late or never. @type {Map<string, {due: number, run: () => void}>} */
  const waiting = new Map();
  let generation = 0;

  /** @type {(start: string, cancel: string, delayOf: (args: any[]) => number) => void} */
  function trackCallbacks(start, cancel, delayOf) {
    wrap(window, start, (native, [callback, ...rest]) => {
      if (typeof callback !== "function") return native(callback, ...rest);
      const [own, delay] = [generation + 1, delayOf(rest)];
      const run = (/** @type {any[]} */ ...args) => {
        waiting.delete(key);
        generation = awaited.delete(key) ? own : Infinity;
        try {
          callback.apply(window, args);
        } finally {
          // Code that awaited the callback continues a microtask or two later, and is of the same generation.
          queueMicrotask(() => queueMicrotask(() => (generation = 0)));
        }
      };
      const id = native(run, ...rest);
      const key = start + id;
      const runNow = () => {
        Reflect.get(window, cancel)(id);
        if (counts) awaited.add(key);
        run(...(start === "setTimeout" ? rest.slice(1) : [performance.now()]));
      };
      const counts = delay < MAX_AWAITED_DELAY_MS && own <= MAX_GENERATIONS;
      waiting.set(key, { due: performance.now() + delay, run: runNow });
      if (counts) awaited.add(key);
      return id;
    });
    wrap(window, cancel, (native, [id]) => {
      waiting.delete(start + id);
      awaited.delete(start + id);
      return native(id);
    });
  }
  trackCallbacks("setTimeout", "clearTimeout", ([delay]) => Number(delay) || 0);
  trackCallbacks("requestAnimationFrame", "cancelAnimationFrame", () => 0);
  // Either function clears either kind of timer.
  wrap(window, "clearInterval", (native, [id]) => (waiting.has(`setTimeout${id}`) ? clearTimeout(id) : native(id)));

  /** Awaits a request, and gives the function that ends the wait. */
  function request() {
    const end = () => awaited.delete(end);
    if (generation <= MAX_GENERATIONS) awaited.add(end);
    return end;
  }
  wrap(window, "fetch", (native, args) => native(...args).finally(request()));
  wrap(XMLHttpRequest.prototype, "send", (native, args, self) => {
    native(...args);
    if (self.readyState !== XMLHttpRequest.DONE) self.addEventListener("loadend", request());
  });

  /** The answer to a dialog, as JSON: text, or null to decline. */
  let answer = "null";
  on("answer", (event) => (answer = event.detail));
  for (const type of ["alert", "confirm", "prompt"]) {
    wrap(window, type, (native, args) => {
      const [message, defaultPrompt] = [0, 1].map((index) => String(args[index] ?? "").slice(0, 2000));
      if (!dispatch("dialog", JSON.stringify({ type, message, defaultPrompt }))) return native(...args);
      const text = JSON.parse(answer);
      return { confirm: text !== null, prompt: text }[type];
    });
  }

  // Simulated input gives the page no right to open a window or to capture the pointer.
  wrap(window, "open", (native, args) => {
    const opened = native(...args);
    const blocked = !opened && !navigator.userActivation.isActive;
    if (blocked) dispatch("open", args[0] ? new URL(args[0], document.baseURI).href : "");
    return opened;
  });
  for (const name of ["setPointerCapture", "hasPointerCapture", "releasePointerCapture"]) {
    wrap(Element.prototype, name, (native, args, self) => {
      if (!dispatch(name, undefined, self)) return native(...args);
      return name === "hasPointerCapture" || undefined;
    });
  }

  /** @type {Parameters<typeof wrap>[2]} */
  const interceptPicker = (native, args, self) => {
    if (self?.localName !== "input" || self.type !== "file") return native(...args);
    // An event reaches the content script only from within the document.
    const isDetached = !self.parentNode;
    if (isDetached) document.documentElement.append(self);
    const isHandled = dispatch("picker", undefined, self);
    if (isDetached) self.remove();
    return isHandled ? undefined : native(...args);
  };
  wrap(HTMLElement.prototype, "click", interceptPicker);
  wrap(HTMLInputElement.prototype, "showPicker", interceptPicker);

  on("arm", (event) => {
    event.preventDefault();
    awaited.clear();
  });
  on("pulse", (event) => {
    const now = performance.now();
    for (const [key, { due, run }] of document.hidden ? [...waiting] : []) {
      try {
        if (due <= now && waiting.has(key)) run();
      } catch (error) {
        reportError(error);
      }
    }
    if (awaited.size > 0) event.preventDefault();
  });
  on("release", () => lifetime.abort());
})();
