//! Packs `@duckduckgo/autoconsent`, which knows where cookie banners are, as a script that can be injected.

use crate::setup;
use anyhow::{Context, Result};
use std::fs;
use std::path::PathBuf;

const NAME: &str = "@duckduckgo/autoconsent";
const VERSION: &str = "16.23.0";
/// What `cookie-banners.js` uses. The library's own driver, which presses buttons, is not among them.
const HANDED_ON: &str = "filterCompactRules, decodeRules, dynamicCMPs, AutoConsentCMP, DomActions, \
                         classifyButtonTextRegex, checkHeuristicPatterns, isExcludedPopup";

/// The package's folder, which is installed if need be.
pub fn package() -> Result<PathBuf> {
    setup::node()?;
    Ok(runner::npm::install("autoconsent", &[&format!("{NAME}@{VERSION}")])?.join(NAME))
}

pub fn script() -> Result<String> {
    let dir = package()?;
    let read = |file: &str| fs::read_to_string(dir.join(file)).with_context(|| format!("cannot read {NAME}'s {file}"));
    let (module, rules) = (read("dist/autoconsent.esm.js")?, read("rules/compact-rules.json")?);
    let (code, _) =
        module.rsplit_once("\nexport {").with_context(|| format!("{NAME} does not end with its exports"))?;
    Ok(format!(
        "// {NAME} {VERSION}: dist/autoconsent.esm.js with other exports, and rules/compact-rules.json.\n\
         // This file is subject to the Mozilla Public License, v. 2.0: https://mozilla.org/MPL/2.0/\n\
         globalThis.outriggerAutoconsent ??= (() => {{\n\"use strict\";\n{code}\n\
         return {{ {HANDED_ON}, rules: {rules} }};\n}})();\nvoid 0;\n"
    ))
}
