// The small part of the web platform that the pages of tests use, over the calls in `bindings.rs`.
// `driver` is what the browser calls. Anything else that a page reaches for throws, which fails its test.
/* global callHost */
(() => {
  const caller = group => (name, ...rest) => {
    const call = rest.length === 0 ? name : { [name]: rest.length === 1 ? rest[0] : rest };
    const { Ok, Err } = JSON.parse(callHost(JSON.stringify({ [group]: call })));
    if (Err !== undefined) throw new Error(Err);
    return Ok;
  };
  const [read, edit, ask] = ['read', 'edit', 'ask'].map(caller);

  // Nodes

  const nodes = new Map();
  const wrap = id => id === null ? null : nodes.get(id) ?? nodes.set(id, new Node(id)).get(id);
  const toNode = it => it instanceof Node ? it : wrap(read('CreateText', String(it)));
  const listeners = new Map();
  const listenersOf = target => listeners.get(target) ?? listeners.set(target, []).get(target);

  class Node {
    #id;
    constructor(id) { this.#id = id; }
    toJSON() { return {}; }

    get localName() { return read('Tag', this.#id); }
    get tagName() { return this.localName.toUpperCase(); }
    get parentNode() { return wrap(read('Parent', this.#id)); }
    get parentElement() { return this.parentNode; }
    get childNodes() { return read('Children', this.#id).map(wrap); }
    get children() { return this.childNodes.filter(child => child.localName); }
    #sibling(step) {
      const all = this.parentNode.childNodes;
      return all[all.indexOf(this) + step] ?? null;
    }
    get previousSibling() { return this.#sibling(-1); }
    get nextSibling() { return this.#sibling(1); }
    get rowIndex() { return this.closest('table').querySelectorAll('tr').indexOf(this); }
    querySelectorAll(selector) { return read('Select', this.#id, selector).map(wrap); }
    querySelector(selector) { return this.querySelectorAll(selector)[0] ?? null; }
    matches(selector) { return read('Matches', this.#id, selector); }
    closest(selector) { return this.matches(selector) ? this : this.parentNode?.closest(selector) ?? null; }

    getAttribute(name) { return read('Attribute', this.#id, name); }
    setAttribute(name, value) { edit('SetAttribute', this.#id, name, String(value)); }
    removeAttribute(name) { edit('SetAttribute', this.#id, name, null); }
    get textContent() { return read('Text', this.#id); }
    set textContent(text) { edit('SetText', this.#id, String(text)); }
    get innerText() { return read('InnerText', this.#id); }
    set innerText(text) { this.textContent = text; }
    get innerHTML() { return read('Html', this.#id); }
    set innerHTML(html) {
      this.replaceChildren();
      this.insertAdjacentHTML('beforeend', html);
    }
    insertAdjacentHTML(position, html) {
      edit('InsertHtml', this.#id, position, String(html));
      exposeNames();
    }
    append(...children) { for (const child of children) edit('Append', this.#id, toNode(child).#id); }
    replaceChildren(...children) {
      for (const child of this.childNodes) child.remove();
      this.append(...children);
    }
    remove() { edit('Remove', this.#id); }

    get value() { return read('Value', this.#id); }
    set value(value) { edit('SetValue', this.#id, String(value)); }
    get checked() { return read('Checked', this.#id); }
    set checked(on) { edit('SetChecked', this.#id, Boolean(on)); }
    get form() { return wrap(read('Form', this.#id)); }
    focus() { edit('Focus', this.#id); }
    click() { if (dispatch(this, 'click', {})) ask('Click', this.#id); }
    submit() { ask('Submit', this.#id); }
    addEventListener(type, listener) { listenersOf(this).push([type, listener]); }
  }

  for (const name of ['id', 'name', 'type', 'href', 'src']) {
    Object.defineProperty(Node.prototype, name, {
      get() { return this.getAttribute(name) ?? ''; },
      set(value) { this.setAttribute(name, value); },
    });
  }
  for (const name of ['hidden', 'disabled', 'open']) {
    Object.defineProperty(Node.prototype, name, {
      get() { return this.getAttribute(name) !== null; },
      set(on) { if (on) this.setAttribute(name, ''); else this.removeAttribute(name); },
    });
  }

  const document = Object.defineProperties(wrap(read('Root')), Object.getOwnPropertyDescriptors({
    get documentElement() { return this.querySelector('html'); },
    get body() { return this.querySelector('body'); },
    get forms() { return this.querySelectorAll('form'); },
    get activeElement() { return wrap(read('Focused')); },
    get title() { return this.querySelector('title')?.textContent ?? ''; },
    set title(text) {
      if (!this.querySelector('title')) this.querySelector('head').append(this.createElement('title'));
      this.querySelector('title').textContent = text;
    },
    getElementById(id) { return this.querySelector(`[id=${JSON.stringify(id)}]`); },
    createElement(tag) { return wrap(read('CreateElement', tag)); },
  }));

  /** Makes each element with an id a global, and each named field a property of its form. */
  function exposeNames() {
    const expose = (owner, name, get) => name in owner || Object.defineProperty(owner, name, {
      configurable: true,
      get,
      set(value) {
        Object.defineProperty(owner, name, { value, writable: true });
      },
    });
    for (const { id } of document.querySelectorAll('[id]')) expose(globalThis, id, () => document.getElementById(id));
    for (const field of document.querySelectorAll('form [name]')) expose(field.form, field.name, () => field);
  }

  // Events

  /** Gives false if a handler cancelled the event. There is no capture phase. */
  function dispatch(target, type, fields) {
    let stopped = ['mouseenter', 'pointerenter', 'focus', 'blur'].includes(type);
    const event = {
      ...fields,
      type,
      target,
      defaultPrevented: false,
      preventDefault() { this.defaultPrevented = true; },
      stopPropagation() { stopped = true; },
    };
    const path = [];
    for (let node = target; node instanceof Node; node = node.parentNode) path.push(node);
    for (const current of [...path, globalThis]) {
      const source = current.getAttribute?.(`on${type}`);
      const handler = current[`on${type}`] ?? (source ? new Function('event', source) : undefined);
      if (handler?.call(current, event) === false) event.preventDefault();
      for (const [kind, listener] of listenersOf(current)) if (kind === type) listener.call(current, event);
      if (stopped) break;
    }
    return !event.defaultPrevented;
  }

  // Dialogs. A script cannot be suspended, so a dialog unwinds its task, which runs again from its start once the
  // answer is known. What the task did before the dialog is then done twice.

  const UNWIND = Symbol('a dialog is open');
  let answers = [];
  let resume;

  /** Gives what the task gives, or false if a dialog interrupted it. `after` is given that once the task ends. */
  function runTask(task, after, known = []) {
    answers = [...known];
    try {
      return task();
    } catch (thrown) {
      if (thrown !== UNWIND) throw thrown;
      resume = answer => runTask(() => after(task()), () => {}, [...known, answer]);
      return false;
    }
  }

  function openDialog(kind, message = '', preset = '') {
    if (answers.length > 0) return answers.shift();
    ask('Dialog', { kind, message: String(message), default: String(preset) });
    throw UNWIND;
  }

  // Timers and requests

  const timers = new Map();
  const fetches = new Map();
  let lastId = 0;
  let outcome = null;

  function startTimer(task, ms, repeats) {
    timers.set(++lastId, { task, ms, repeats });
    ask('Timer', lastId, Math.max(0, Math.round(ms)));
    return lastId;
  }

  const location = {
    get href() { return read('Url'); },
    set href(url) { this.assign(url); },
    assign(url) { ask('Navigate', String(url), ''); },
    toString() { return this.href; },
  };

  Object.defineProperties(globalThis, Object.getOwnPropertyDescriptors({
    window: globalThis,
    document,
    get location() { return location; },
    set location(url) { location.assign(url); },
    get innerWidth() { return read('Viewport')[0]; },
    get innerHeight() { return read('Viewport')[1]; },
    history: { pushState: (_state, _title, url) => ask('PushState', String(url)) },
    open: url => ask('Navigate', String(url), '_blank'),
    addEventListener: (type, listener) => void listenersOf(globalThis).push([type, listener]),
    alert: message => void openDialog('alert', message),
    confirm: message => openDialog('confirm', message) !== null,
    prompt: (message, preset) => openDialog('prompt', message, preset),
    setTimeout: (task, ms = 0) => startTimer(task, ms, false),
    setInterval: (task, ms = 0) => startTimer(task, Math.max(ms, 1), true),
    clearTimeout: id => void timers.delete(id),
    clearInterval: id => void timers.delete(id),
    fetch: (url, { method = 'GET', headers = {}, body = '' } = {}) => new Promise((resolve, reject) => {
      fetches.set(++lastId, { resolve, reject });
      ask('Fetch', { id: lastId, method: method.toUpperCase(), url: String(url), headers: Object.entries(headers), body });
    }),

    driver: {
      fire(id, type, fields) {
        const defaultAction = { click: 'Click', submit: 'Submit' }[type];
        const resumed = allowed => allowed && defaultAction && ask(defaultAction, id);
        return runTask(() => dispatch(id === null ? globalThis : wrap(id), type, fields), resumed);
      },
      answerDialog(answer) { resume(answer); },
      ringTimer(id) {
        const timer = timers.get(id);
        if (timer?.repeats) ask('Timer', id, timer.ms); else timers.delete(id);
        if (timer) runTask(timer.task, () => {});
      },
      /** Whether a timeout is due within this long. Intervals never end, so they do not count. */
      hasTimeout: ms => [...timers.values()].some(timer => !timer.repeats && timer.ms <= ms),
      answerFetch(id, status, text) {
        const { resolve, reject } = fetches.get(id);
        if (status === null) return reject(new TypeError('Failed to fetch'));
        resolve({ status, ok: status < 300, text: async () => text, json: async () => JSON.parse(text) });
      },
      evaluate(body) {
        outcome = null;
        body().then(value => outcome = { Ok: value ?? null }, thrown => outcome = { Err: String(thrown) });
      },
      outcome: () => outcome,
    },
  }));
  exposeNames();
})();
