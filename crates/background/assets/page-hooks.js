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

  const MAX_OFFERED = 200;
  const OFFERED_CHARS = 200;
  const REVOCATION_DELAY_MS = 20_000;
  /** How the latest `blob:` and `data:` addresses begin. A download names no tab, so these tell whose it is. */
  const offered = new Set();
  /** @type {(address: unknown) => void} */
  function offer(address) {
    if (/^(blob|data):/.test(String(address))) offered.add(String(address).slice(0, OFFERED_CHARS));
    if (offered.size > MAX_OFFERED) offered.delete(offered.values().next().value);
  }
  on("offered", (event) => offered.has(event.detail.slice(0, OFFERED_CHARS)) && event.preventDefault());
  /** Pages revoke a file's address as soon as its download begins, before it can be read. @type {Set<() => void>} */
  const revocations = new Set();
  /** @type {(view: any) => void} */
  function keepBlobs(view) {
    wrap(view.URL, "createObjectURL", (native, args) => {
      const address = native(...args);
      offer(address);
      return address;
    });
    wrap(view.URL, "revokeObjectURL", (native, args) => {
      const revoke = () => revocations.delete(revoke) && native(...args);
      offer(args[0]);
      revocations.add(revoke);
      setTimeout(revoke, REVOCATION_DELAY_MS);
      if (revocations.size > MAX_OFFERED) revocations.values().next().value?.();
    });
  }
  Reflect.get(window, "navigation")?.addEventListener(
    "navigate",
    (/** @type {any} */ event) => offer(event.destination.url),
    { signal: lifetime.signal },
  );

  /** The documents of the windows that are hooked. */
  const hooked = new WeakSet();
  /** Pages also print and save through a frame or a window that they fill. @type {(view: Window | null) => void} */
  function hookWindow(view) {
    try {
      if (!view || hooked.has(view.document)) return;
      hooked.add(view.document);
    } catch {
      // Another site's window cannot be used from here.
      return;
    }
    keepBlobs(view);
    wrap(view, "print", (native) => {
      if (!dispatch("print")) return native();
      // As if the dialog had been cancelled, so that the page undoes what it changed for printing.
      for (const type of ["beforeprint", "afterprint"]) view.dispatchEvent(new Event(type));
    });
  }
  const hookFrames = () => Array.from({ length: window.length }, (_, at) => hookWindow(window[at]));
  hookWindow(window);
  hookFrames();
  document.addEventListener("load", (event) => event.target instanceof HTMLIFrameElement && hookFrames(), {
    capture: true,
    signal: lifetime.signal,
  });

  const WINDOW_DEADLINE_MS = 2000;
  /** Each loads the address of a window that was opened empty. @type {Set<() => void>} */
  const unloadedWindows = new Set();
  const loadWindows = () => unloadedWindows.forEach((load) => load());
  on("windows", loadWindows);
  addEventListener("pagehide", loadWindows, { signal: lifetime.signal });
  const openWindow = window.open.bind(window);
  /**
   * Chrome's debugger reaches a new tab only after its first request, too late to keep a download. So the tab is opened
   * empty, and loaded once the debugger is there. Gives `null` if the page is to open it as usual.
   * @type {(source: "link" | "script", url: URL | null, relation: string, load?: (opened: Window) => void) =>
   *   Window | null}
   */
  function openEmptyFirst(source, url, relation, load) {
    if (!url?.protocol.startsWith("http") || !navigator.userActivation.isActive) return null;
    const opened = dispatch("window", source) ? openWindow("", "_blank") : null;
    if (!opened) return null;
    if (/noopener|noreferrer/i.test(relation)) opened.opener = null;
    const loadOnce = () => {
      awaited.delete(loadOnce);
      try {
        if (!unloadedWindows.delete(loadOnce) || opened.closed || opened.location.href !== "about:blank") return;
      } catch {
        // The page has sent it to another site meanwhile.
        return;
      }
      if (load) return load(opened);
      if (!/noreferrer/i.test(relation)) return opened.location.replace(url);
      Object.assign(opened.document.createElement("a"), { href: url.href, referrerPolicy: "no-referrer" }).click();
    };
    unloadedWindows.add(loadOnce);
    awaited.add(loadOnce);
    setTimeout(loadOnce, WINDOW_DEADLINE_MS);
    return opened;
  }
  const submitForm = HTMLFormElement.prototype.submit;
  /**
   * Returns whether it has taken the form over. A copy is sent, as the page may change the form at once.
   * @type {(form: HTMLFormElement, submitter?: HTMLElement | null) => boolean}
   */
  function sendToNewTab(form, submitter) {
    const read = (/** @type {string} */ name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
    const hasFiles = () => [...document.querySelectorAll("input")].some((it) => it.form === form && it.type === "file");
    if (read("target") !== "_blank" || read("method")?.toLowerCase() === "dialog" || hasFiles()) return false;
    const [copy, url] = [document.createElement("form"), URL.parse(read("action") || document.URL, document.baseURI)];
    for (const name of ["method", "enctype", "accept-charset"]) copy.setAttribute(name, read(name) ?? "");
    const relation = form.getAttribute("rel") ?? "";
    if (/noreferrer/i.test(relation)) return false;
    /** @type {[string, unknown][]} */
    let fields = [];
    const send = (/** @type {Window} */ opened) => {
      Object.assign(copy, { action: url, target: (opened.name = `${Math.random()}`) });
      const remove = copy.remove.bind(copy);
      const field = (/** @type {[string, unknown]} */ [name, value]) =>
        Object.assign(document.createElement("input"), { type: "hidden", name, value });
      document.documentElement.appendChild(copy).append(...fields.map(field));
      submitForm.call(copy);
      remove();
    };
    if (!openEmptyFirst("script", url, /\bopener/i.test(relation) ? "" : "noopener", send)) return false;
    fields = [...new FormData(form, submitter)];
    return true;
  }
  /** Returns whether it has taken the click over. @type {(link: unknown) => boolean} */
  function followLink(link) {
    if (!(link instanceof HTMLAnchorElement)) return false;
    offer(link.href);
    if (link.hasAttribute("download")) {
      if (!link.protocol.startsWith("http")) dispatch("saving");
      else if (link.origin === origin) return dispatch("download", `${link.href.split("#")[0]}#${link.download}`);
    }
    if (link.target !== "_blank" || link.referrerPolicy || link.ping) return false;
    const relation = link.relList.contains("opener") ? link.rel : `${link.rel} noopener`;
    return openEmptyFirst("link", URL.parse(link.href), relation) !== null;
  }

  // Simulated input gives the page no right to open a window. The address that is reported for one is empty if a tab
  // with that address would not do the same.
  wrap(window, "open", (native, args) => {
    offer(args[0]);
    const relation = String(args[2] ?? "");
    if (args[0] && (args[1] || "_blank") === "_blank" && /^(noopener|noreferrer|[ ,])*$/i.test(relation)) {
      const empty = openEmptyFirst("script", URL.parse(args[0], document.baseURI), relation);
      if (empty) return /no/i.test(relation) ? null : empty;
    }
    const [hadRight, opened] = [navigator.userActivation.isActive, /** @type {Window | null} */ (native(...args))];
    hookWindow(opened);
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
  onPageEvent("submit", (event) => {
    if (!event.isTrusted) return;
    if (sendToNewTab(event.target, event.submitter)) event.preventDefault();
    else noteForm(event.target, event.submitter);
  });
  onPageEvent("click", (event) => {
    const link = event.composedPath().find((/** @type {unknown} */ node) => node instanceof HTMLAnchorElement);
    if (event.cancelable && followLink(link)) return event.preventDefault();
    offer(link?.href);
    // The content script takes the usual link to a new tab itself.
    if (link?.target !== "_blank" || link.protocol === "blob:") noteLink(link);
  });
  wrap(HTMLFormElement.prototype, "submit", (native, _, self) => {
    if (self.isConnected && sendToNewTab(self)) return;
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

  /** Returns whether the content script has taken the place of the picker. @type {(input: HTMLElement) => boolean} */
  function reportPicker(input) {
    // An event reaches the content script only from within the document.
    const isDetached = !input.parentNode;
    if (isDetached) document.documentElement.append(input);
    const isHandled = dispatch("picker", undefined, input);
    if (isDetached) input.remove();
    return isHandled;
  }
  /** @type {Parameters<typeof wrap>[2]} */
  const interceptPicker = (native, args, self) =>
    self?.localName === "input" && self.type === "file" && reportPicker(self) ? undefined : native(...args);
  // The click on a link that is not in the document never reaches the window.
  wrap(HTMLElement.prototype, "click", (native, args, self) => {
    if (self?.isConnected === false) {
      if (followLink(self)) return;
      noteLink(self);
    }
    return interceptPicker(native, args, self);
  });
  wrap(EventTarget.prototype, "dispatchEvent", (native, args, self) => {
    const isUnheard = args[0]?.type === "click" && (self?.isConnected === false || !args[0].bubbles);
    if (isUnheard && self?.isConnected) offer(self.href);
    return (isUnheard && !self?.isConnected && followLink(self)) || native(...args);
  });
  wrap(HTMLInputElement.prototype, "showPicker", interceptPicker);

  /**
   * A stream that collects a file as `FileSystemWritableFileStream` does.
   * @type {(content: Blob, onClose: (content: Blob) => void) => WritableStream}
   */
  function writableFile(content, onClose) {
    let cursor = 0;
    const resized = (/** @type {number} */ size) =>
      new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);
    const stream = new WritableStream({
      write(chunk) {
        const isCommand = !(chunk instanceof Blob) && typeof chunk.type === "string";
        const { type, data, position, size } = isCommand ? chunk : { type: "write", data: chunk };
        cursor = position ?? cursor;
        if (type === "truncate") [content, cursor] = [resized(size), Math.min(cursor, size)];
        if (type !== "write") return;
        const written = new Blob([data]);
        content = new Blob([resized(cursor), written, content.slice(cursor + written.size)]);
        cursor += written.size;
      },
      close: () => onClose(content),
    });
    const write = async (/** @type {unknown} */ chunk) => {
      const writer = stream.getWriter();
      const written = writer.write(chunk);
      writer.releaseLock();
      await written;
    };
    const seek = (/** @type {number} */ position) => write({ type: "seek", position });
    const truncate = (/** @type {number} */ size) => write({ type: "truncate", size });
    return Object.assign(stream, { write, seek, truncate });
  }
  /**
   * Stands for a file on the disk. Whatever the page writes to it, even after the run, becomes a download.
   * @type {(file: File) => FileSystemFileHandle}
   */
  function fileHandle(file) {
    const save = (/** @type {Blob} */ content) => {
      file = new File([content], file.name, { type: file.type });
      // Chrome would change the file's extension to suit a more exact type.
      const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: file.name }).click();
      URL.revokeObjectURL(href);
    };
    const members = {
      kind: "file",
      name: file.name,
      getFile: async () => file,
      createWritable: async ({ keepExistingData = false } = {}) =>
        writableFile(keepExistingData ? file : new Blob(), save),
      isSameEntry: async (/** @type {unknown} */ other) => other === handle,
      queryPermission: async () => "granted",
      requestPermission: async () => "granted",
    };
    // They are not enumerable, or a page that stores the handle would fail to clone them.
    const properties = Object.fromEntries(Object.entries(members).map(([name, value]) => [name, { value }]));
    /** @type {FileSystemFileHandle} */
    const handle = Object.create(FileSystemFileHandle.prototype, properties);
    return handle;
  }
  /** Ends the wait of a page that has asked for a file and got none. */
  let cancelPicker = () => {};
  if ("showOpenFilePicker" in window) {
    wrap(window, "showOpenFilePicker", (native, args) => {
      const { types = [], excludeAcceptAllOption } = args[0] ?? {};
      const accept = [...types].flatMap((type) => Object.entries(type.accept ?? {}).flat(2)).join();
      const input = Object.assign(document.createElement("input"), { type: "file", accept });
      input.toggleAttribute("data-only-accepted", Boolean(excludeAcceptAllOption && accept));
      if (!reportPicker(input)) return native(...args);
      cancelPicker();
      return new Promise((resolve, reject) => {
        input.addEventListener("change", () => resolve([...(input.files ?? [])].map(fileHandle)));
        cancelPicker = () => reject(new DOMException("The user aborted a request.", "AbortError"));
      });
    });
    wrap(window, "showSaveFilePicker", (native, args) => {
      if (!dispatch("saver")) return native(...args);
      const [extension = ""] = Object.values(args[0]?.types?.[0]?.accept ?? {}).flat();
      const name = String(args[0]?.suggestedName || "download");
      return Promise.resolve(fileHandle(new File([], name.includes(".") ? name : name + extension)));
    });
  }

  on("arm", (event) => {
    event.preventDefault();
    awaited.clear();
    cancelPicker();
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
  on("release", () => {
    lifetime.abort();
    cancelPicker();
    loadWindows();
    revocations.forEach((revoke) => revoke());
  });
})();
