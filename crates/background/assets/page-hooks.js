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
      try {
        if (owner[name] === wrapped) owner[name] = native;
      } catch {
        // It is another window, which has since gone to another site and so has lost the wrapper.
      }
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

  /** The documents of the windows whose `print` is wrapped. */
  const printable = new WeakSet();
  /** Pages also print through a frame or a window that they have filled. @type {(view: Window | null) => void} */
  function interceptPrint(view) {
    try {
      if (!view || printable.has(view.document)) return;
      printable.add(view.document);
    } catch {
      // Another site's window cannot be printed from here.
      return;
    }
    wrap(view, "print", (native) => {
      if (!dispatch("print")) return native();
      // As if the dialog had been cancelled, so that the page undoes what it changed for printing.
      for (const type of ["beforeprint", "afterprint"]) view.dispatchEvent(new Event(type));
    });
  }
  const interceptPrintInFrames = () => Array.from({ length: window.length }, (_, at) => interceptPrint(window[at]));
  interceptPrint(window);
  interceptPrintInFrames();
  document.addEventListener("load", (event) => event.target instanceof HTMLIFrameElement && interceptPrintInFrames(), {
    capture: true,
    signal: lifetime.signal,
  });

  // Simulated input gives the page no right to open a window. The address that is reported for one is empty if a tab
  // with that address would not do the same.
  wrap(window, "open", (native, args) => {
    const [hadRight, opened] = [navigator.userActivation.isActive, /** @type {Window | null} */ (native(...args))];
    interceptPrint(opened);
    if (opened || hadRight) return opened;
    const [url, features] = [args[0] ? new URL(args[0], document.baseURI).href : "", String(args[2] ?? "")];
    if (/noopener|noreferrer/i.test(features)) dispatch("tab", url);
    // A popup with a size of its own, like an OAuth sign-in, is there to report back to its opener.
    else dispatch("open", /width|height|popup/i.test(features) || /[?&]client_id=/.test(url) ? "" : url);
    return opened;
  });
  /** Whether a link or a form with this target needs a new window, and has no right to one. */
  function lacksWindow(/** @type {string | null} */ own) {
    const target = own ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";
    const isFrame = () => [...document.getElementsByName(target)].some((named) => "contentWindow" in named);
    const isNewName = /^[^_]/.test(target) && window === top && target !== window.name && !isFrame();
    return (target === "_blank" || isNewName) && !navigator.userActivation.isActive;
  }
  /** @type {(form: HTMLFormElement, submitter?: HTMLElement | null) => void} */
  function noteForm(form, submitter) {
    const read = (/** @type {string} */ name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
    const [method, url] = [read("method")?.toLowerCase(), URL.parse(read("action") || document.URL, document.baseURI)];
    if (method === "dialog" || !url || !lacksWindow(read("target"))) return;
    const fields = method === "post" ? [] : [...new FormData(form, submitter)];
    url.search = `${new URLSearchParams(fields.map(([key, it]) => [key, typeof it === "string" ? it : it.name]))}`;
    dispatch("tab", method === "post" ? "" : url.href);
  }
  /** @type {(link: unknown) => void} */
  function noteLink(link) {
    if (!(link instanceof HTMLAnchorElement) || link.hasAttribute("download")) return;
    if (/^(https?|blob):/.test(link.href) && lacksWindow(link.getAttribute("target"))) dispatch("tab", link.href);
  }
  /** @type {(type: string, listener: (event: any) => unknown) => void} */
  const onPageEvent = (type, listener) =>
    addEventListener(type, (event) => event.defaultPrevented || listener(event), { signal: lifetime.signal });
  onPageEvent("submit", (event) => event.isTrusted && noteForm(event.target, event.submitter));
  onPageEvent("click", (event) => {
    const link = event.composedPath().find((/** @type {unknown} */ node) => node instanceof HTMLAnchorElement);
    // The content script takes the usual link to a new tab itself.
    if (link?.target !== "_blank" || link.protocol === "blob:") noteLink(link);
  });
  wrap(HTMLFormElement.prototype, "submit", (native, _, self) => {
    native();
    if (self.isConnected) noteForm(self);
  });

  // A tab that was opened in place of a window has no opener. If its page needs one, it fails on it, or looks for it
  // and closes. The closing waits until that has been reported.
  const openerProperty = Object.getOwnPropertyDescriptor(window, "opener");
  if (window === top && openerProperty?.configurable && openerProperty.get && !opener) {
    let wasSought = false;
    const get = () => ((wasSought = true), openerProperty.get?.call(window));
    Object.defineProperty(window, "opener", { ...openerProperty, get });
    lifetime.signal.addEventListener("abort", () => {
      const isOurs = Object.getOwnPropertyDescriptor(window, "opener")?.get === get;
      if (isOurs) Object.defineProperty(window, "opener", openerProperty);
    });
    wrap(window, "close", (native) => (wasSought && dispatch("opener") ? void setTimeout(native, 900) : native()));
    for (const type of ["error", "unhandledrejection"]) {
      onPageEvent(type, (event) => /\bopener\b/.test(event.message ?? event.reason?.message) && dispatch("opener"));
    }
  }

  // Nor does simulated input give it the right to capture the pointer.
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
  wrap(HTMLElement.prototype, "click", (native, args, self) => {
    // The click on a link that is not in the document never reaches the window.
    if (self?.isConnected === false) noteLink(self);
    return interceptPicker(native, args, self);
  });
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
    // A frame that the page fills itself loads without a request, and is often made for printing.
    const filled = document.querySelectorAll("iframe:is([srcdoc], [src^='blob:']):not([loading=lazy])");
    const isLoading = (/** @type {any} */ { contentDocument: inner }) =>
      inner && (inner.URL === "about:blank" || inner.readyState !== "complete");
    if (awaited.size > 0 || [...filled].some(isLoading)) event.preventDefault();
  });
  on("release", () => lifetime.abort());
})();
