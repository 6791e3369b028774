// What the words of a cookie banner mean. It starts from the patterns of `autoconsent.js`, and is stricter wherever a
// wrong guess would accept or buy something.
globalThis.outriggerBannerWords ??= (() => {
  const library = outriggerAutoconsent;
  const MAX_LABEL_CHARS = 70;

  const COOKIES = /cookie|traceurs|témoins|galet[ea]s|ciastecz|kakor|çerez/i;
  const CONSENT =
    /consent|privacy|tracking|einwillig|zustimm|datenschutz|confidentialit|vie privée|privacidad|toestemming|隐私/i;
  /** Beside the library's own phrases. */
  const USES_COOKIES = /\b(uses?|using|set|store)\b.{0,40}cookies|使用.{0,30}cookie/i;

  const PURCHASE =
    /[\d\p{Sc}]|\babo\b|\bpur\b|premium|ad.?free|werbefrei|zahl|kauf|buy|purchas|\border|upgrad|member|subscri|pay|pag[ao]|achet|compra|betal|订阅|付费|购买/iu;
  /** "Reject and …" may go on to anything. */
  const SECOND_DEED = /(?:\s(?:and|then|et|und|y|e|en|och|i)\s|[&+并]|,\s)\s*(.+)/iu;
  const ONLY_LEAVES =
    /^(close|continue|exit|thanks?( you)?|fermer|continuer|merci|schlie(ß|ss)en|weiter|fortfahren|danke|cerrar|continuar|gracias|chiudi|continua|sluiten|doorgaan|关闭|继续)\W*$/iu;
  /** The library takes "Allow functional cookies" and a bare "Necessary" for refusals. */
  const CATEGORY =
    /fun[ck][tc]?ion|fonctionn|propias|standaard|^\W*(strictly )?(necessary|essentials?|required)( cookies)?\W*$/i;
  const RESTRICTS =
    /only|\bnur\b|alleen|enkel|uniquement|seulement|s[oó]lo|apenas|reject|declin|refus|ablehn|rechaz|weiger/i;
  /** Words that the library takes for a refusal wherever they stand, as in "Accept all, not only necessary". */
  const TAKES_ALL =
    /(accept|allow|agree to|enable) all|tout accepter|accepter tou|alles? (akzeptier|zulass|erlaub|accepter)|aceptar tod|accetta tutt/i;

  /** Refusals that the library lacks. */
  const DECLINES =
    /^((全部)?拒绝(全部|所有)?|[仅只](接受|允许|使用)?必要的?|reject (all )?non-\w+|only mandatory)\s*(cookies?)?( and continue)?$/i;
  const ACCEPTS = /^(全部)?(接受|同意|允许)/;
  const OPENS_SETTINGS = /^(personali[sz]e|configure|设置|管理)/i;
  const SAVES =
    /^((save|confirm|apply)( my| current)?( (choices?|preferences|settings|selection))?( (and|&) (close|exit))?|(accept|allow) select(ed|ion)|(enregistrer|sauvegarder|confirmer|valider)( (mes choix|la sélection|les préférences))?|((meine )?auswahl |einstellungen )?(speichern|bestätigen)|(guardar|confirmar)( mis)?( (preferencias|configuración))?|保存(设置)?)$/i;
  const MEANS_ALL = /\b(all|alles?|tou[st]|tod[oa]s?|tutt[io])\b|全部|所有/i;
  /** Where these stand, a switch that is off may mean yes, or more switches may be on another tab. */
  const HIDDEN_CONSENT =
    /do not (sell|share)|legitimate interest|intérêts? légitime|berechtigte[sn]? interesse|interés legítimo/i;
  const REVERSED_SWITCH = /opt.?out|object|reject|refus|disabl|block|do not|ablehn|widersp|désactiv|oppos|rechaz|拒绝/i;

  /** @param {string} label */
  const onlyDeclines = (label) =>
    !PURCHASE.test(label) &&
    !TAKES_ALL.test(label) &&
    ONLY_LEAVES.test(SECOND_DEED.exec(label.replace(/^(non?|nein|nee),/i, ""))?.[1] ?? "close") &&
    (!CATEGORY.test(label) || RESTRICTS.test(label));

  /** @type {BannerWords} */
  const words = {
    meaning(label) {
      if (label.length > MAX_LABEL_CHARS) return "other";
      const kind = library.classifyButtonTextRegex(label);
      if (kind === "reject" || DECLINES.test(label)) return onlyDeclines(label) ? "decline" : "other";
      if (SAVES.test(label)) return "save";
      if (kind === "accept" || kind === "acknowledge" || ACCEPTS.test(label)) return "accept";
      const opens = kind === "settings" || OPENS_SETTINGS.test(label);
      if (!opens || PURCHASE.test(label) || SECOND_DEED.test(label)) return "other";
      return /accept|agree|allow|akzept|zustimm|acept/i.test(label) ? "accept" : "settings";
    },
    meansAll: (label) => MEANS_ALL.test(label),
    isAboutConsent: (text) => COOKIES.test(text) || CONSENT.test(text),
    announcesCookies: (text) =>
      COOKIES.test(text) &&
      !library.isExcludedPopup(text) &&
      (USES_COOKIES.test(text) || library.checkHeuristicPatterns(text).patterns.length > 0),
    mayHideConsent: (text) => HIDDEN_CONSENT.test(text),
    isReversedSwitch: (label) => REVERSED_SWITCH.test(label),
  };
  return words;
})();
// The script's value goes back to the background, and so must be plain.
void 0;
