//! Keeps a patch from being a way round the gate: it loads no address, and runs nothing unasked.

/// The CSS functions and rules that take an address.
const LOADING: [&str; 6] = ["url(", "src(", "image(", "image-set(", "@import", "@document"];

/// They hold an address or code, or decide where a form goes.
const REFUSED: &str = "action archive attributename background cite code codebase data formaction from href \
    http-equiv imagesrcset is manifest ping poster sandbox src srcdoc srcset to values attributionsrc";
/// They change how an element looks or what state it shows, and neither its name nor what it does.
const PLAIN: &str = "align cols colspan dir disabled height hidden inert lang loading open readonly rows \
    rowspan size tabindex width wrap aria-busy aria-current aria-disabled aria-expanded aria-invalid aria-live";

/// Refuses CSS that could make the browser request an address.
pub fn check_css(css: &str) -> Result<(), String> {
    let plain = unescaped(css).to_ascii_lowercase();
    match LOADING.iter().find(|loading| plain.contains(*loading)) {
        Some(found) => Err(format!(
            "Refused: a patch may not load anything, and this has {}. Leave that out, or use execute_js.",
            found.trim_end_matches('(')
        )),
        None => Ok(()),
    }
}

/// CSS lets any letter be written as `\75 ` or `\u`.
fn unescaped(css: &str) -> String {
    let css = css.replace("\r\n", "\n");
    let (mut plain, mut rest) = (String::new(), css.chars().peekable());
    while let Some(character) = rest.next() {
        if character != '\\' {
            plain.push(character);
            continue;
        }
        let digits: String = std::iter::from_fn(|| rest.next_if(char::is_ascii_hexdigit)).take(6).collect();
        match u32::from_str_radix(&digits, 16) {
            Ok(code) => {
                plain.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
                rest.next_if(char::is_ascii_whitespace);
            }
            Err(_) => plain.extend(rest.next()),
        }
    }
    plain
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Risk {
    Looks,
    /// Scripts may take it for code or an address, as they do `data-` attributes. Or it changes what a control sends,
    /// or the name by which the gate knows a payment or a deletion.
    Behaviour,
}

/// For setting an attribute, or removing it.
pub fn check_attribute(name: &str, value: Option<&str>) -> Result<Risk, String> {
    let name = name.to_ascii_lowercase();
    let is_among = |names: &str| names.split(' ').any(|listed| Some(listed) == name.rsplit(':').next());
    if name.is_empty() || !name.chars().all(|it| it.is_ascii_alphanumeric() || "-_:.".contains(it)) {
        return Err("An attribute's name has only letters, digits, hyphens, colons and full stops.".to_owned());
    }
    if matches!(name.as_str(), "style" | "class") {
        return Err(format!("Change {name} with styles, add_classes or remove_classes."));
    }
    if name.starts_with("on") || is_among(REFUSED) {
        return Err(format!("Refused: {name} can load an address or run code. Use execute_js."));
    }
    // SVG takes CSS values in attributes such as `fill`.
    check_css(value.unwrap_or_default())?;
    Ok(if is_among(PLAIN) && !name.contains(':') { Risk::Looks } else { Risk::Behaviour })
}

/// Refuses text that a card would draw otherwise than the page reads it, such as a line end that is drawn as none.
pub fn check_displayable(text: &str) -> Result<(), String> {
    let misleads = |it: char| matches!(it, '\r' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.replace("\r\n", "\n").contains(misleads) {
        return Err(
            "Direction marks and unusual line ends would show the user other code. Write them as escapes.".into()
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_cannot_hide_behind_a_comment() {
        let is_legible =
            ["\n", "\r\n", "\r", "\u{2028}", "\u{202e}"].map(|it| check_displayable(&format!("// a{it}b()")).is_ok());
        assert_eq!(is_legible, [true, true, false, false, false]);
    }

    #[test]
    fn css_that_loads_is_refused_however_it_is_spelt() {
        for css in [
            "a { background: URL(/x) }",
            "a { background: \\75 r\\l(/x) }",
            "a { background: \\000075\r\nrl(/x) }",
            "a { background: -webkit-image-set('/x' 1x) }",
            "@\\69mport '/x';",
            "a { --x: url(/x) }",
        ] {
            assert!(check_css(css).is_err(), "{css}");
        }
        for css in [".md\\:flex { background-image: linear-gradient(red, blue) }", "a::after { content: '\\110000\\"] {
            assert_eq!(check_css(css), Ok(()), "{css}");
        }
    }

    #[test]
    fn an_attribute_is_plain_asked_about_or_refused() {
        let risk = |name| check_attribute(name, Some("1")).ok();
        assert_eq!(["hidden", "WIDTH", "aria-expanded", "open"].map(risk), [Some(Risk::Looks); 4]);
        for name in ["data-hx-get", "aria-label", "role", "type", "value", "form", "x-init", ":hidden"] {
            assert_eq!(risk(name), Some(Risk::Behaviour), "{name}");
        }
        for name in ["onClick", "SRC", "xlink:href", "formaction", "srcdoc", "style", "class", "", "a b", " href"] {
            assert_eq!(risk(name), None, "{name}");
        }
        assert!(check_attribute("fill", Some("url(/x#a)")).is_err());
    }
}
