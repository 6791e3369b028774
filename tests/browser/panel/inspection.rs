//! Checks a screen: it must fit the narrowest panel, name its controls and pass axe-core, light and dark.
//!
//! Pictures are left in `target/screenshots/`: both widths under `--slow`.

use super::*;
use protocol::settings::Language;

const AXE: &str = "axe-core@4.11.0";

/// Lists what sticks out of the panel sideways, and controls that a screen reader could not name.
const FAULTS: &str = "
    const shown = selector => [...document.querySelectorAll(selector)].filter(it => it.checkVisibility());
    const wide = shown('html, main, header, footer, .composer-row, .aside-body').filter(it => it.scrollWidth > it.clientWidth);
    const name = it => it.getAttribute('aria-label') ?? it.labels?.[0]?.textContent ?? (it.matches('select') ? '' : it.textContent);
    const nameless = shown('button, input, select, textarea, summary, progress').filter(it => !name(it).trim());
    return [...wide, ...nameless].map(it => it.outerHTML.slice(0, 120));";

/// Lists what axe-core calls serious or critical.
pub const VIOLATIONS: &str = "
    const { violations } = await window.axe.run(document, { resultTypes: ['violations'], preload: false });
    return violations.filter(it => ['serious', 'critical'].includes(it.impact))
      .flatMap(it => it.nodes.map(node => `${it.id}: ${node.html.slice(0, 120)} ${node.failureSummary}`));";

/// The script that [`VIOLATIONS`] needs.
pub fn axe() -> Result<String> {
    Ok(std::fs::read_to_string(runner::npm::install("axe", &[AXE])?.join("axe-core/axe.min.js"))?)
}

async fn violations(panel: &Panel) -> Result<Vec<String>> {
    if panel.eval("return Boolean(window.axe)").await? == false {
        panel.eval(&axe()?).await?;
    }
    Ok(serde_json::from_value(panel.eval(VIOLATIONS).await?)?)
}

pub async fn check_screen(t: &Test, panel: &Panel, name: &str) -> Result<()> {
    let language = words::language();
    let is_english = language == Language::English;
    let all = [(320, "light"), (320, "dark"), (420, "light"), (420, "dark")];
    let count = if tests::slow() { all.len() } else { 1 + usize::from(is_english) };
    for (width, scheme) in all.into_iter().take(count).rev() {
        panel.set_appearance(width, scheme).await?;
        panel.eval("document.getAnimations().filter(it => it.transitionProperty).forEach(it => it.finish())").await?;
        t.save_screenshot(&format!("panel-{name}-{}-{width}-{scheme}", language.tag()), &panel.screenshot().await?)?;
        assert_eq!(panel.eval(FAULTS).await?, json!([]), "{name} at {width} px");
        if is_english && width == 320 {
            assert_eq!(violations(panel).await?, [""; 0], "{name}, {scheme}");
        }
    }
    Ok(())
}

async fn the_checks_find_planted_faults(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    let plant = "const faint = Object.assign(document.createElement('p'), { textContent: 'Faint words' });
        Object.assign(faint.style, { color: '#aaa', background: '#bbb', width: '900px' });
        document.querySelector('.welcome').prepend(faint, document.createElement('button'));";
    panel.eval(plant).await?;
    let found = violations(&panel).await?.join("\n");
    assert!(found.contains("color-contrast") && found.contains("button-name"), "{found}");
    assert!(panel.eval(FAULTS).await?.to_string().contains("<button></button>"));
    Ok(())
}

alike_in_both!(the_checks_find_planted_faults);
