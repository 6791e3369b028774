// Reads several facts of a node in one call, for the content script's capture. It decides nothing. A call from WASM
// costs about as much as the reading itself, and a string that crosses costs more, so words cross as numbers.
//
// Nodes are read through their prototypes, as a form's field hides any property of the form that has its name.
// `crates/content/src/capture/reader.rs` has the other side, and the meaning of each number.
// oxlint-disable-next-line no-unused-vars -- the build puts wasm-bindgen's glue, which calls it, in the same scope
const pageReader = (() => {
  /** @type {(method: Function) => (self: Node, ...args: any[]) => any} */
  const unbound = (method) => Function.prototype.call.bind(method);
  /** @type {(owner: {prototype: object}, name: string) => (self: Node) => any} */
  const getter = (owner, name) => unbound(/** @type {any} */ (Object.getOwnPropertyDescriptor(owner.prototype, name)).get);
  const [nodeType, firstChild, nextSibling, parentNode] = ["nodeType", "firstChild", "nextSibling", "parentNode"].map(
    (name) => getter(Node, name),
  );
  const localName = getter(Element, "localName");
  const { getAttribute, getAttributeNames, getBoundingClientRect, getElementsByTagName, hasAttributes } = Element.prototype;
  const [attribute, attributeNames, bounds, descendants, hasAny] =
    [getAttribute, getAttributeNames, getBoundingClientRect, getElementsByTagName, hasAttributes].map(unbound);

  /** @type {Map<string, number>} */
  const numbers = new Map();
  /** @type {string[]} */
  const words = [];
  /** @type {(word: string) => number} */
  const numberOf = (word) => {
    const known = numbers.get(word);
    if (known !== undefined) return known;
    numbers.set(word, words.length);
    return words.push(word) - 1;
  };
  const EMPTY = numberOf("");

  /** @type {(hash: number, text: string) => number} */
  const mix = (hash, text) => {
    for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
    return (Math.imul(hash, 31) + 1) | 0;
  };

  /** For each attribute that is wanted, whether its value is. @type {Map<string, boolean>} */
  const wanted = new Map();
  let wantedClasses = /./;
  let attributes = "";
  /** @type {(element: Element) => string} */
  const wantedAttributes = (element) => {
    let all = "";
    for (const name of attributeNames(element)) {
      const withValue = wanted.get(name);
      if (withValue === undefined) continue;
      const value = withValue ? attribute(element, name) ?? "" : "";
      if (name !== "class" || wantedClasses.test(value)) all += `${name}\0${value.replaceAll("\0", "")}\0`;
    }
    return all;
  };

  return {
    firstChild,
    nextSibling,
    /** @type {(number: number) => string} */
    word: (number) => words[number],
    /** @type {(name: string, withValue: boolean) => void} */
    wantAttribute: (name, withValue) => void wanted.set(name, withValue),
    /** @type {(pattern: string) => void} */
    wantClasses: (pattern) => void (wantedClasses = new RegExp(pattern, "i")),
    lastAttributes: () => attributes,

    /** @type {(node: any) => number} */
    kind(node) {
      const type = nodeType(node);
      if (type === 1) return numberOf(localName(node));
      if (type !== 3) return -1;
      return /[^ \t\n\r\f]/.test(node.data) ? -2 : -3;
    },

    /** @type {(element: Element, withCursor: boolean, measuresInline: boolean, facts: Int32Array) => CSSStyleDeclaration} */
    readElement(element, withCursor, measuresInline, facts) {
      const style = window.getComputedStyle(element);
      const display = style.display;
      facts[0] = numberOf(display);
      attributes = hasAny(element) ? wantedAttributes(element) : "";
      facts[1] = attributes.length;
      if (display === "none") return style;
      const isBox = display !== "inline";
      facts[2] = style.visibility === "visible" ? 1 : 0;
      facts[3] = style.opacity === "0" ? 1 : 0;
      facts[4] = withCursor ? numberOf(style.cursor) : EMPTY;
      facts[5] = isBox ? numberOf(style.position) : EMPTY;
      facts[6] = isBox && style.overflowY !== "visible" ? 1 : 0;
      facts[7] = isBox && style.contentVisibility === "hidden" ? 1 : 0;
      facts[8] = display === "flex" && style.flexDirection.endsWith("reverse") ? 1 : 0;
      if (isBox || measuresInline) {
        const { left, top, right, bottom } = bounds(element);
        facts[9] = left;
        facts[10] = top;
        facts[11] = right;
        facts[12] = bottom;
      }
      return style;
    },

    /** @type {(style: CSSStyleDeclaration) => number} */
    readTextStyle(style) {
      const size = style.fontSize;
      return numberOf(style.textTransform) * 2 + (size[0] === "0" || size === "1px" ? 1 : 0);
    },
    /** @type {(style: CSSStyleDeclaration) => boolean} */
    keepsLineBreaks: (style) => (style.whiteSpaceCollapse ?? "collapse") !== "collapse",

    /** @type {(element: Element, names: string, inner: string, limit: number) => string} */
    readHints(element, names, inner, limit) {
      const [list, all] = [names.split(" "), descendants(element, "*")];
      let hints = "";
      for (let at = -1, left = limit, next = element; next && left > 0 && at < 50; next = all[++at]) {
        if (at >= 0 && !Element.prototype.matches.call(next, inner)) continue;
        left--;
        for (const name of attributeNames(next)) {
          const value = list.includes(name) ? attribute(next, name) : "";
          if (value && value.length <= 200 && !value.startsWith("data:")) hints += `${name}=${value}\n`;
        }
      }
      return hints;
    },

    /** @type {(element: Element, limit: number) => number} */
    hashLook(element, limit) {
      // The pointer and the focus leave these on whatever is clicked.
      const lasting = (/** @type {Element} */ owner, /** @type {string} */ name) =>
        (attribute(owner, name) ?? "").replace(/\s*(?<!\S)\S*(?:focus|hover|ripple)\S*/gi, "").trim();
      const [parent, all] = [parentNode(element), descendants(element, "*")];
      let hash = nodeType(parent) === 1 ? mix(0, lasting(parent, "class")) : 0;
      for (let at = -1, next = element; next && at < limit; next = all[++at]) {
        if (at >= 0 && /ripple/i.test(attribute(next, "class") ?? "")) continue;
        for (const name of attributeNames(next)) {
          if (/^(?:class|style|src|d|fill|data-.*|.*href)$/.test(name) && !/focus|hover/.test(name)) {
            const value = name === "class" ? lasting(next, name) : attribute(next, name).slice(-300);
            if (value || name.startsWith("data-")) hash = mix(mix(hash, name), value);
          }
        }
      }
      return hash;
    },

    /** @type {(element: Element) => number} */
    hashClasses(element) {
      const parent = parentNode(element);
      const [own, outer] = [element, parent].map((it) => (nodeType(it) === 1 && attribute(it, "class")) || "");
      return own || outer ? mix(mix(mix(0, localName(element)), own), own ? "" : outer) : 0;
    },

    /** @type {(element: Element) => boolean} */
    isSeen: (element) => Element.prototype.checkVisibility.call(element, { opacityProperty: true, visibilityProperty: true }),

    /** @type {(field: any) => number} */
    hashField(field) {
      const chosen = field.multiple && field.options ? [...field.selectedOptions].map((it) => it.index) : field.selectedIndex;
      const { value, checked, indeterminate, validationMessage } = field;
      return mix(0, [value, checked, indeterminate, validationMessage, chosen, field.matches(":user-invalid")].join());
    },

    /** @type {(object: object, name: string) => unknown} */
    property: (object, name) =>
      Reflect.get(object instanceof HTMLFormElement ? HTMLFormElement.prototype : object, name, object),
  };
})();
