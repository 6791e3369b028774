//! Packs the content script twice: as inlined WASM, and translated to JavaScript for pages that refuse WASM.

use super::Profile;
use crate::setup::binaryen::Binaryen;
use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::fs;
use std::path::Path;

/// Replaces wasm-bindgen's output in `dir` with `content.js` and `content-fallback.js`.
pub fn pack(dir: &Path, profile: Profile) -> Result<()> {
    let binaryen = Binaryen::ensure()?;
    let module = dir.join("content_bg.wasm");
    let glue = fs::read_to_string(dir.join("content.js"))?;
    let wrap = |wrapper: &str| {
        let with_reader =
            replace_once(wrapper, "/* INSERT PAGE READER */", include_str!("../../assets/page-reader.js"))?;
        replace_once(&with_reader, "/* INSERT GLUE */", &glue)
    };
    if !profile.fast {
        binaryen.optimise(&module, "-O3")?;
    }

    let bytes = format!("\"{}\"", BASE64_STANDARD.encode(fs::read(&module)?));
    let script = wrap(include_str!("../../assets/content.js"))?;
    fs::write(dir.join("content.js"), replace_once(&script, "\"WASM_BASE64\"", &bytes)?)?;

    let translation = binaryen.translate(&module, if profile.fast { "-O0" } else { "-O" })?;
    let script = wrap(include_str!("../../assets/content-fallback.js"))?;
    let script = replace_once(&script, "/* INSERT TRANSLATION */", &detach_on_growth(&translation)?)?;
    fs::write(dir.join("content-fallback.js"), script)?;
    Ok(fs::remove_file(module)?)
}

/// Real WASM memory detaches its old buffer when it grows, which is how the glue knows that its views are stale.
fn detach_on_growth(translation: &str) -> Result<String> {
    replace_once(translation, "buffer = newBuffer;", "buffer.transfer(0); buffer = newBuffer;")
}

fn replace_once(text: &str, from: &str, to: &str) -> Result<String> {
    let count = text.matches(from).count();
    ensure!(count == 1, "expected `{from}` once, and found it {count} times. Binaryen 121 is known to work");
    Ok(text.replacen(from, to, 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translation_that_cannot_be_patched_fails_the_build() {
        assert!(detach_on_growth("buffer = grown;").is_err());
        assert!(detach_on_growth("buffer = newBuffer; buffer = newBuffer;").is_err());
        assert_eq!(detach_on_growth("{ buffer = newBuffer; }").unwrap(), "{ buffer.transfer(0); buffer = newBuffer; }");
    }
}
