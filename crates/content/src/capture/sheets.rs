//! What the style sheets tell that computed styles do not, or only slowly: which elements get a pointer cursor while
//! hovered, which are made to be dragged, and which can have text before or after them.

use super::dom::{List, Node, NodeSet};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

const MAX_RULES: usize = 50_000;
const MAX_SELECTORS: usize = 200;
/// With more selectors, matching them is slower than reading the style of each element.
const MAX_GENERATED_TEXT_SELECTORS: usize = 40;

#[wasm_bindgen]
extern "C" {
    /// A style sheet, a rule, or a rule's declarations.
    type Css;
    #[wasm_bindgen(method, getter = styleSheets)]
    fn sheets(this: &Css) -> List;
    /// Throws for another site's sheet.
    #[wasm_bindgen(method, catch, getter = cssRules)]
    fn rules(this: &Css) -> Result<Option<List>, JsValue>;
    #[wasm_bindgen(method, getter = selectorText)]
    fn selector(this: &Css) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn style(this: &Css) -> Option<Css>;
    #[wasm_bindgen(method, getter)]
    fn cursor(this: &Css) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn content(this: &Css) -> Option<String>;
    #[wasm_bindgen(method, getter = adoptedStyleSheets)]
    fn adopted_sheets(this: &Css) -> Option<List>;
    #[wasm_bindgen(method, getter = touchAction)]
    fn touch_action(this: &Css) -> Option<String>;
    /// Of an `@import` rule.
    #[wasm_bindgen(method, getter = styleSheet)]
    fn imported(this: &Css) -> Option<Node>;
}

/// Elements of the document itself. Those in shadow roots have other sheets.
pub struct Matches {
    pub pointer_on_hover: Option<NodeSet>,
    /// They have `touch-action: none`, as things that are dragged do.
    pub touch_draggable: Option<NodeSet>,
    /// `None` if any element may have generated text.
    pub with_generated_text: Option<NodeSet>,
    /// Counts the times that sheets or rules have come or gone.
    pub revision: u32,
}

#[derive(Default)]
struct Selectors {
    pointer_on_hover: Vec<String>,
    touch_draggable: Vec<String>,
    with_generated_text: Vec<String>,
    /// Some rule could not be read or matched.
    incomplete: bool,
    revision: u32,
}

/// A sheet, with the number of its rules.
type CountedSheet = (Node, Option<u32>);

thread_local! {
    /// The selectors that were last found, and the sheets that the document had then.
    static CACHE: RefCell<(Selectors, Vec<CountedSheet>)> = RefCell::default();
}

pub fn matches(document: &Node) -> Matches {
    let css = document.unchecked_ref::<Css>();
    let lists = [Some(css.sheets()), css.adopted_sheets()];
    let counted = |sheet: Node| (sheet.clone(), rules_of(&sheet).map(|rules| rules.length()));
    let sheets: Vec<_> = lists.iter().flatten().flat_map(List::iter).map(counted).collect();
    let (mut selectors, known) = CACHE.take();
    if let Some(root) = document.document_element().filter(|_| known != sheets) {
        let revision = selectors.revision.wrapping_add(1);
        selectors =
            Selectors { revision, ..Selectors::of(sheets.iter().map(|(sheet, _)| sheet.clone()).collect(), &root) };
    }
    let matching = |selectors: &[String]| {
        let (elements, selector) = (NodeSet::new(), selectors.join(","));
        if !selector.is_empty() {
            document.all(&selector).iter().for_each(|element| elements.add(&element));
        }
        elements
    };
    let matches = Matches {
        pointer_on_hover: (!selectors.pointer_on_hover.is_empty()).then(|| matching(&selectors.pointer_on_hover)),
        touch_draggable: (!selectors.touch_draggable.is_empty()).then(|| matching(&selectors.touch_draggable)),
        with_generated_text: (!selectors.incomplete).then(|| matching(&selectors.with_generated_text)),
        revision: selectors.revision,
    };
    CACHE.set((selectors, sheets));
    matches
}

fn rules_of(parent: &Node) -> Option<List> {
    parent.unchecked_ref::<Css>().rules().ok().flatten()
}

impl Selectors {
    fn of(mut pending: Vec<Node>, any_element: &Node) -> Self {
        let (mut found, mut left) = (Self::default(), MAX_RULES);
        while let Some(parent) = pending.pop() {
            let rules = parent.unchecked_ref::<Css>().rules();
            found.incomplete |= rules.is_err();
            for rule in rules.ok().flatten().iter().flat_map(List::iter).take(left) {
                left -= 1;
                let css: &Css = rule.unchecked_ref();
                let selector = css.selector();
                if let Some((selector, style)) = selector.as_deref().zip(css.style()) {
                    found.note(selector, &style, any_element);
                }
                pending.push(selector.is_none().then(|| css.imported()).flatten().unwrap_or(rule));
            }
        }
        found.incomplete |= left == 0 || found.with_generated_text.len() > MAX_GENERATED_TEXT_SELECTORS;
        found.pointer_on_hover.truncate(MAX_SELECTORS);
        found.touch_draggable.truncate(MAX_SELECTORS);
        found
    }

    fn note(&mut self, selector: &str, style: &Css, any_element: &Node) {
        let valid = |selector: String| any_element.try_matches(&selector).is_ok().then_some(selector);
        if selector.contains(":hover") && style.cursor().as_deref() == Some("pointer") {
            self.pointer_on_hover.extend(valid(selector.replace(":hover", "")));
        }
        if style.touch_action().as_deref() == Some("none") && !selector.contains('*') {
            self.touch_draggable.extend(valid(selector.to_owned()));
        }
        let is_generated = selector.contains("::before") || selector.contains("::after");
        if is_generated && style.content().is_some_and(|content| may_be_text(&content)) {
            // The pseudo-element is replaced by a test that every element passes, so that `p ::before` and a lone
            // `::before` stay valid.
            let owners = selector.replace("::before", ":not([outrigger])").replace("::after", ":not([outrigger])");
            let owners = valid(owners).filter(|owners| !owners.contains('&'));
            self.incomplete |= owners.is_none();
            self.with_generated_text.extend(owners);
        }
    }
}

/// Most `content` rules draw a box or an icon font's glyph, and a view shows neither.
fn may_be_text(content: &str) -> bool {
    let is_drawing = |character: char| matches!(character, '"' | '\u{e000}'..='\u{f8ff}');
    !matches!(content, "none" | "normal") && !content.chars().all(is_drawing)
}
