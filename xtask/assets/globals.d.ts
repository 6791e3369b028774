// What the hand-written JavaScript finds around it at run time.

/** Firefox's name for the extension APIs. */
declare var browser: typeof chrome & { sidebarAction: { open(): Promise<void>; toggle(): Promise<void> } };
/** The document in which the content script has started. */
declare var outriggerDocument: Document | undefined;
/** The document in which Escape is listened for. */
declare var outriggerEscape: Document | undefined;
/** The runner's relay in the control page. */
declare var outriggerRelay: (url: string | null) => Promise<void>;
declare var outriggerExchange: (orders: string) => Promise<string>;
/** wasm-bindgen's glue, which the build inserts. */
declare const wasm_bindgen: { initSync(options: { module: unknown }): unknown };
/** wasm2js's output, which the build inserts. */
declare function instantiate(imports: object): object;
/** The document in which cookie banners are looked for. */
declare var outriggerBannerDocument: Document | undefined;
/** The parts of `@duckduckgo/autoconsent` that the build hands on. */
declare var outriggerAutoconsent: {
  rules: unknown;
  filterCompactRules(rules: unknown, context: { url: string; mainFrame: boolean }): unknown;
  decodeRules(rules: unknown): unknown[];
  dynamicCMPs: (new (host: object) => ConsentRule)[];
  AutoConsentCMP: new (rule: unknown, host: object) => ConsentRule;
  DomActions: new () => {
    elementSelector(selector: unknown): Element[];
    elementExists(selector: unknown): boolean;
    elementVisible(selector: unknown, check?: string): boolean;
    cookieContains(text: string): boolean;
  };
  classifyButtonTextRegex(label: string): "reject" | "settings" | "accept" | "acknowledge" | "other";
  checkHeuristicPatterns(text: string): { patterns: string[] };
  isExcludedPopup(text: string): boolean;
};
/** Its methods that act are left out, so that calling one is a type error. */
interface ConsentRule {
  rule?: { optOut: unknown[] };
  prehideSelectors?: string[];
  mainWorldEval(): Promise<boolean>;
  checkRunContext(): boolean;
  detectCmp(): Promise<boolean>;
  detectPopup(): Promise<boolean>;
}
type ButtonMeaning = "decline" | "accept" | "settings" | "save" | "other";
interface BannerWords {
  meaning(label: string): ButtonMeaning;
  meansAll(label: string): boolean;
  isAboutConsent(text: string): boolean;
  announcesCookies(text: string): boolean;
  mayHideConsent(text: string): boolean;
  isReversedSwitch(label: string): boolean;
}
declare var outriggerBannerWords: BannerWords;
