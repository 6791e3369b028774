// Finds a frame's cookie banner, and presses what declines it. It does one thing for each message from the background,
// and has no timer or observer.
//
// The library only says where a banner and its buttons are. None of its opt-outs is run, as some press Accept or only
// hide the banner. Every press is chosen by `nextMove`, by what the button says.
if (globalThis.outriggerBannerDocument !== document) {
  globalThis.outriggerBannerDocument = document;
  const [library, words] = [outriggerAutoconsent, outriggerBannerWords];
  const isTop = window.top === window;

  const BUTTONS = "button, input[type=button], input[type=submit], a, [role=button], [class*=button], [class*=btn]";
  const SWITCHES = "input[type=checkbox], [role=switch], [role=checkbox]";
  const FIELDS =
    "textarea, [contenteditable], input:not([type]), input[type=text], input[type=email], input[type=password]";
  /** Managers that the library has no rule for, and whose words do not mention cookies. */
  const OTHER_MANAGERS = ".orejime-Banner";
  /** What has more text than this is the page, and no banner. */
  const MAX_BANNER_CHARS = 6000;
  const MAX_CANDIDATES = 60;

  /**
   * @typedef {{ element: HTMLElement, label: string, meaning: ButtonMeaning, isInRule: boolean }} Button
   * @typedef {{ buttons: Button[], isKnown: boolean, boxes: Element[] }} Banner
   * @typedef {{ kind: "decline" | "open" | "save" | "untick", elements: HTMLElement[] }} Move
   * @typedef {{ element: HTMLElement, wasInView: boolean }} Refusal
   * @typedef {{ named: Set<Element>, boxes: Element[] }} Recognised
   */

  /**
   * The banner that is being declined. `before` holds the buttons that showed before its settings were opened.
   * @type {{ banner: Banner, pressed: Set<Element>, refusal?: Refusal, before?: Set<Element> } | undefined}
   */
  let attempt;

  /** @param {Element} element */
  const isShown = (element) => {
    const { width, height } = element.getBoundingClientRect();
    return width > 1 && height > 1 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  };

  /**
   * Some banners leave by sliding off the screen.
   * @param {Element} element
   */
  const isInView = (element) => {
    const { top, right, bottom, left } = element.getBoundingClientRect();
    return bottom > 0 && right > 0 && top < innerHeight && left < innerWidth;
  };

  /** @param {HTMLElement} element */
  const ancestors = (element) => {
    /** @type {HTMLElement[]} */
    const all = [];
    for (let node = element.parentNode; node; node = node instanceof ShadowRoot ? node.host : node.parentNode) {
      if (node instanceof HTMLElement) all.push(node);
    }
    return all;
  };

  /**
   * Looks into open shadow roots too.
   * @param {ParentNode} root
   * @param {string} selector
   * @returns {HTMLElement[]}
   */
  const findAll = (root, selector) =>
    [...root.querySelectorAll("*")].flatMap((element) => [
      ...(element instanceof HTMLElement && element.matches(selector) ? [element] : []),
      ...(element.shadowRoot ? findAll(element.shadowRoot, selector) : []),
    ]);

  /** @param {HTMLElement} element */
  const labelOf = (element) =>
    (element instanceof HTMLInputElement ? element.value : element.innerText).replace(/\s+/g, " ").trim();

  /**
   * Markup that a stranger has put into a page can make these do anything, with no script.
   * @param {HTMLElement} element
   */
  const doesMoreThanRunScript = (element) =>
    [element, ...ancestors(element)].some((it) => {
      if (it instanceof HTMLAnchorElement) return !/^(#[\w!-]*$|javascript:|$)/.test(it.getAttribute("href") ?? "");
      if (it instanceof HTMLButtonElement || it instanceof HTMLInputElement)
        return it.form !== null && it.type !== "button";
      return it instanceof HTMLLabelElement;
    });

  /** @param {HTMLElement} element */
  const mayPress = (element) =>
    !element.matches(`:disabled, [aria-disabled=true], [role=tab], ${SWITCHES}`) && !doesMoreThanRunScript(element);

  /** What the library's rules recognise in this frame now. They are given no way to act, and nothing is waited for. */
  const recognise = async () => {
    const dom = new library.DomActions();
    const domActions = {
      elementExists: dom.elementExists.bind(dom),
      elementVisible: dom.elementVisible.bind(dom),
      cookieContains: dom.cookieContains.bind(dom),
      waitForElement: dom.elementExists.bind(dom),
      waitForVisible: (/** @type {unknown} */ selector) => dom.elementVisible(selector, "any"),
      wait: () => true,
    };
    const host = { domActions, config: { logs: {} } };
    const listed = library.decodeRules(
      library.filterCompactRules(library.rules, { url: location.href, mainFrame: isTop }),
    );
    const rules = [
      ...library.dynamicCMPs.map((Rule) => new Rule(host)),
      ...listed.map((it) => new library.AutoConsentCMP(it, host)),
    ];
    /** @type {(steps?: any[]) => unknown[]} */
    const clicked = (steps = []) =>
      steps.flatMap((step) => [
        step.click,
        step.waitForThenClick,
        ...[step.then, step.else, step.any].flatMap((it) => clicked(it)),
      ]);
    /** @type {(selectors: unknown[]) => Element[]} */
    const select = (selectors) => selectors.filter(Boolean).flatMap((selector) => dom.elementSelector(selector));

    /** @type {Recognised} */
    const found = { named: new Set(), boxes: select([OTHER_MANAGERS]) };
    for (const rule of rules) {
      // No code runs among the page's own. What a rule would ask there is settled by what the banner shows.
      rule.mainWorldEval = async () => true;
      try {
        if (!rule.checkRunContext() || !(await rule.detectCmp()) || !(await rule.detectPopup())) continue;
        found.boxes.push(...select(rule.prehideSelectors ?? []));
        for (const element of select(clicked(rule.rule?.optOut))) found.named.add(element);
      } catch {
        // The rule has a selector that this browser lacks, or needs more than reading. The others still apply.
      }
    }
    return found;
  };

  /**
   * @param {ParentNode} root
   * @param {Set<Element>} named
   * @returns {Button[]}
   */
  const buttonsIn = (root, named) =>
    [...new Set([...findAll(root, BUTTONS), ...[...named].filter((it) => it instanceof HTMLElement)])]
      .filter(
        (element) => isShown(element) && (element.matches("button, a") || !element.querySelector("button, a, input")),
      )
      .map((element) => ({ element, label: labelOf(element) }))
      .map((it) => ({ ...it, meaning: words.meaning(it.label), isInRule: named.has(it.element) }))
      // A wrapper or a caption is not a second button.
      .filter(
        ({ element, isInRule }) =>
          isInRule || element.matches("button, a, input") || !element.parentElement?.closest("button, a"),
      );

  /** @param {HTMLElement} element */
  const floats = (element) =>
    element.matches("dialog, [role=dialog], [role=alertdialog], [aria-modal=true]") ||
    ["fixed", "sticky"].includes(getComputedStyle(element).position) ||
    (!isTop && element === document.body);

  /**
   * A banner that no rule knows must float over the page, say that cookies are used, and offer to accept them.
   * @param {Button} button
   * @param {Button[]} all
   * @param {Recognised} recognised
   * @returns {Banner | undefined}
   */
  const bannerAround = (button, all, { boxes }) => {
    const around = ancestors(button.element);
    const isKnown = button.isInRule || around.some((it) => it !== document.body && boxes.includes(it));
    const inner = isTop ? around.filter((it) => !it.matches("html, body")) : around;
    for (const box of isKnown ? inner : inner.filter(floats)) {
      const text = box.innerText;
      if (text.length > MAX_BANNER_CHARS) return undefined;
      const buttons = all.filter(({ element }) => ancestors(element).includes(box));
      const choices = buttons.filter(({ meaning }) => meaning !== "other");
      const prose = choices.reduce((rest, { label }) => rest.replace(label, ""), text.replace(/\s+/g, " "));
      const isBanner = isKnown
        ? words.isAboutConsent(prose)
        : words.announcesCookies(prose) &&
          choices.some(({ meaning }) => meaning === "accept") &&
          !findAll(box, FIELDS).some(isShown);
      if (isBanner) return isInView(box) || isInView(button.element) ? { buttons, isKnown, boxes } : undefined;
    }
    return undefined;
  };

  /** @param {Button[]} buttons */
  const refusalAmong = (buttons) => {
    const refusals = buttons.filter(({ meaning, element }) => meaning === "decline" && mayPress(element));
    const forAll = refusals.find(({ label }) => words.meansAll(label)) ?? refusals.find(({ isInRule }) => isInRule);
    // Several with the same words are each for one service.
    return forAll ?? refusals.find(({ label }) => refusals.filter((it) => it.label === label).length === 1);
  };

  /** @param {HTMLElement} it */
  const isOn = (it) => (it instanceof HTMLInputElement ? it.checked || it.indeterminate : it.ariaChecked !== "false");

  /**
   * In the banner's settings. They are saved only with every switch off, and only where that is sure to mean no.
   * @param {Button[]} buttons
   * @param {Set<Element>} pressed
   * @param {boolean} hasRefused
   * @returns {Move | undefined}
   */
  const moveToSave = (buttons, pressed, hasRefused) => {
    const save = buttons.find(
      ({ meaning, element }) => meaning === "save" && mayPress(element) && !pressed.has(element),
    );
    const box =
      save && ancestors(save.element).find((it) => floats(it) && (hasRefused || findAll(it, SWITCHES).length > 0));
    if (!save || !box) return undefined;
    const switches = findAll(box, SWITCHES).filter((it) => !it.matches(":disabled, [aria-disabled=true]"));
    const on = switches.filter(isOn);
    if (hasRefused) return on.length === 0 ? { kind: "save", elements: [save.element] } : undefined;
    /** @param {HTMLElement} it */
    const nameOf = (it) =>
      [it.ariaLabel, it.textContent, it instanceof HTMLInputElement && it.labels?.[0]?.textContent].join(" ");
    const isUnclear =
      switches.length === 0 ||
      words.mayHideConsent(box.textContent ?? "") ||
      findAll(box, "input[type=radio], [role=radio], select").length > 0 ||
      switches.some((it) => words.isReversedSwitch(nameOf(it))) ||
      on.some((it) => pressed.has(it) || ancestors(it).some((outer) => outer.matches("a, button")));
    if (isUnclear) return undefined;
    return on.length > 0 ? { kind: "untick", elements: on } : { kind: "save", elements: [save.element] };
  };

  /**
   * @param {NonNullable<typeof attempt>} attempt
   * @returns {Move | undefined}
   */
  const nextMove = ({ banner, pressed, refusal, before }) => {
    /** @param {Button} it */
    const isUnchanged = (it) => isShown(it.element) && labelOf(it.element) === it.label;
    /** @param {HTMLElement} box */
    const holdsSettings = (box) => banner.boxes.includes(box) || (floats(box) && words.isAboutConsent(box.innerText));
    const buttons = before
      ? buttonsIn(document, new Set()).filter(
          ({ element }) => !before.has(element) && ancestors(element).some(holdsSettings),
        )
      : banner.buttons.filter(isUnchanged);
    const decline = refusal ? undefined : refusalAmong(buttons);
    if (decline) return { kind: "decline", elements: [decline.element] };
    if (before) return moveToSave(buttons, pressed, refusal !== undefined);
    // A frame's settings come in another frame, and an unknown banner's may be anything.
    if (refusal || !isTop || !banner.isKnown) return undefined;
    const openers = buttons.filter(({ meaning, element }) => meaning === "settings" && mayPress(element));
    const opener = openers.find(({ isInRule }) => isInRule) ?? openers[0];
    return opener && { kind: "open", elements: [opener.element] };
  };

  /** @param {Move | undefined} move */
  const stateWith = (move) =>
    move ? (["decline", "save"].includes(move.kind) ? "may_decline" : "may_prepare") : "stuck";

  /** @param {string[]} spared The names of controls. A banner that has one of them is left alone. */
  const find = async (spared) => {
    const recognised = await recognise();
    const all = buttonsIn(document, recognised.named);
    const candidates = all.filter(({ meaning }) => meaning !== "other").slice(-MAX_CANDIDATES);
    const banners = candidates.flatMap((button) => bannerAround(button, all, recognised) ?? []);
    const names = new Set(spared.map((name) => name.toLowerCase()));
    /** @param {Button} it */
    const isSpared = (it) =>
      [it.label, it.element.ariaLabel, it.element.title].some((name) => name && names.has(name.toLowerCase()));
    attempt = undefined;
    if (banners.length === 0) return "absent";
    if (banners.some(({ buttons }) => buttons.some(isSpared))) return "stuck";
    const attempts = banners.map((banner) => ({ banner, pressed: new Set() }));
    attempt = attempts.find((it) => nextMove(it)?.kind === "decline") ?? attempts.find(nextMove);
    return stateWith(attempt && nextMove(attempt));
  };

  const check = () => {
    if (!attempt) return "absent";
    const { refusal } = attempt;
    const hasGone = refusal && (!isShown(refusal.element) || (refusal.wasInView && !isInView(refusal.element)));
    return hasGone ? "absent" : stateWith(nextMove(attempt));
  };

  const press = () => {
    const move = attempt && nextMove(attempt);
    if (!attempt || !move) return "stuck";
    if (move.kind === "open") attempt.before = new Set(buttonsIn(document, new Set()).map(({ element }) => element));
    for (const element of move.elements) {
      if (stateWith(move) === "may_decline") attempt.refusal = { element, wasInView: isInView(element) };
      // One switch may have turned others off.
      if (move.kind === "untick" && !isOn(element)) continue;
      attempt.pressed.add(element);
      element.click();
    }
    return stateWith(move);
  };

  chrome.runtime.onMessage.addListener((message, _, reply) => {
    const request = message?.cookieBanner;
    if (!request) return false;
    const answer = async () => (request.find ? find(request.find.spared) : request === "press" ? press() : check());
    answer().then(reply, (error) => reply(`${error}`));
    return true;
  });
}
