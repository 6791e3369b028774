//! Bindings to the part of the DOM that a capture reads.
//!
//! One type stands for every kind of node, so that the walk makes no casts. Coordinates are declared as integers, so
//! they are truncated as they cross into WASM.

use protocol::capture::{Rect, Scroll};
use wasm_bindgen::prelude::*;

pub const ELEMENT: u32 = 1;
pub const TEXT: u32 = 3;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Node;
    #[wasm_bindgen(method, getter = nodeType)]
    pub fn kind(this: &Node) -> u32;
    #[wasm_bindgen(method, getter = firstChild)]
    pub fn first_child(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = nextSibling)]
    pub fn next_sibling(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = lastChild)]
    pub fn last_child(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = previousSibling)]
    pub fn previous_sibling(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = parentNode)]
    fn parent_node(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = assignedSlot)]
    fn assigned_slot(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter)]
    fn host(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, js_name = getRootNode)]
    pub fn root(this: &Node) -> Node;
    #[wasm_bindgen(method, getter)]
    pub fn data(this: &Node) -> String;
    #[wasm_bindgen(method, getter = textContent)]
    pub fn text_content(this: &Node) -> String;

    #[wasm_bindgen(method, getter = localName)]
    fn local_name(this: &Node) -> String;
    #[wasm_bindgen(method, getter = namespaceURI)]
    fn namespace(this: &Node) -> Option<String>;
    #[wasm_bindgen(method, js_name = hasAttributes)]
    fn has_attributes(this: &Node) -> bool;
    #[wasm_bindgen(method, js_name = getAttributeNames)]
    fn attribute_list(this: &Node) -> List;
    #[wasm_bindgen(method, js_name = getAttribute)]
    pub fn attribute(this: &Node, name: &str) -> Option<String>;
    #[wasm_bindgen(method)]
    pub fn matches(this: &Node, selector: &str) -> bool;
    #[wasm_bindgen(method, catch, js_name = matches)]
    pub fn try_matches(this: &Node, selector: &str) -> Result<bool, JsValue>;
    #[wasm_bindgen(method, js_name = querySelector)]
    pub fn first(this: &Node, selector: &str) -> Option<Node>;
    #[wasm_bindgen(method, js_name = querySelectorAll)]
    pub fn all(this: &Node, selector: &str) -> List;
    #[wasm_bindgen(method, js_name = assignedNodes)]
    pub fn assigned_nodes(this: &Node) -> List;
    #[wasm_bindgen(method, getter = shadowRoot)]
    pub fn open_shadow_root(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = openOrClosedShadowRoot)]
    fn firefox_shadow_root(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = isContentEditable)]
    pub fn is_editable(this: &Node) -> bool;

    /// Of an element or a range.
    #[wasm_bindgen(method, js_name = getBoundingClientRect)]
    fn bounds(this: &Node) -> Bounds;
    #[wasm_bindgen(method, getter = clientWidth)]
    pub fn client_width(this: &Node) -> i32;
    #[wasm_bindgen(method, getter = clientHeight)]
    pub fn client_height(this: &Node) -> i32;
    #[wasm_bindgen(method, getter = scrollWidth)]
    fn scroll_width(this: &Node) -> i32;
    #[wasm_bindgen(method, getter = scrollHeight)]
    fn scroll_height(this: &Node) -> i32;
    #[wasm_bindgen(method, getter = scrollLeft)]
    fn scroll_left(this: &Node) -> i32;
    #[wasm_bindgen(method, getter = scrollTop)]
    fn scroll_top(this: &Node) -> i32;

    #[wasm_bindgen(method, getter)]
    pub fn value(this: &Node) -> String;
    #[wasm_bindgen(method, getter = type)]
    pub fn input_type(this: &Node) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn checked(this: &Node) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn indeterminate(this: &Node) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn selected(this: &Node) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn disabled(this: &Node) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn label(this: &Node) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn options(this: &Node) -> List;
    #[wasm_bindgen(method, getter)]
    pub fn control(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = validationMessage)]
    pub fn validation_message(this: &Node) -> String;
    #[wasm_bindgen(method, getter = selectionStart)]
    pub fn selection_start(this: &Node) -> u32;
    #[wasm_bindgen(method, getter = selectionEnd)]
    pub fn selection_end(this: &Node) -> u32;

    // These are a document's or a shadow root's.
    #[wasm_bindgen(method, js_name = getElementById)]
    pub fn by_id(this: &Node, id: &str) -> Option<Node>;
    #[wasm_bindgen(method, js_name = elementFromPoint)]
    pub fn element_at(this: &Node, x: i32, y: i32) -> Option<Node>;
    #[wasm_bindgen(method, getter = activeElement)]
    fn active_element(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = documentElement)]
    pub fn document_element(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = scrollingElement)]
    pub fn scrolling_element(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter)]
    pub fn title(this: &Node) -> String;
    #[wasm_bindgen(method, getter = designMode)]
    pub fn design_mode(this: &Node) -> String;
    #[wasm_bindgen(method, js_name = createRange)]
    pub fn create_range(this: &Node) -> Node;
    #[wasm_bindgen(method, js_name = selectNodeContents)]
    pub fn select(this: &Node, node: &Node);

    /// An array or any of the DOM's collections.
    pub type List;
    #[wasm_bindgen(method, getter)]
    pub fn length(this: &List) -> u32;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn at(this: &List, index: u32) -> Option<Node>;
    /// An array's items with commas between them.
    #[wasm_bindgen(method)]
    fn join(this: &List) -> String;

    type Bounds;
    #[wasm_bindgen(method, getter)]
    fn left(this: &Bounds) -> i32;
    #[wasm_bindgen(method, getter)]
    fn top(this: &Bounds) -> i32;
    #[wasm_bindgen(method, getter)]
    fn right(this: &Bounds) -> i32;
    #[wasm_bindgen(method, getter)]
    fn bottom(this: &Bounds) -> i32;

    pub type Window;
    #[wasm_bindgen(method, js_name = getComputedStyle)]
    pub fn style(this: &Window, element: &Node) -> Style;
    #[wasm_bindgen(method, js_name = getComputedStyle)]
    pub fn pseudo_style(this: &Window, element: &Node, pseudo: &JsValue) -> Style;
    #[wasm_bindgen(method, getter = innerWidth)]
    fn inner_width(this: &Window) -> i32;
    #[wasm_bindgen(method, getter = innerHeight)]
    fn inner_height(this: &Window) -> i32;
    #[wasm_bindgen(method, js_name = getSelection)]
    pub fn selection(this: &Window) -> Option<js_sys::Object>;

    pub type Style;
    #[wasm_bindgen(method, getter)]
    pub fn display(this: &Style) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn visibility(this: &Style) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn cursor(this: &Style) -> String;
    /// JavaScript converts the text to a number as it crosses into WASM.
    #[wasm_bindgen(method, getter)]
    pub fn opacity(this: &Style) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn position(this: &Style) -> String;
    #[wasm_bindgen(method, getter = flexDirection)]
    pub fn flex_direction(this: &Style) -> String;
    #[wasm_bindgen(method, getter = overflowX)]
    pub fn overflow_x(this: &Style) -> String;
    #[wasm_bindgen(method, getter = overflowY)]
    pub fn overflow_y(this: &Style) -> String;
    #[wasm_bindgen(method, getter = contentVisibility)]
    pub fn content_visibility(this: &Style) -> Option<String>;
    #[wasm_bindgen(method, getter = whiteSpaceCollapse)]
    pub fn white_space_collapse(this: &Style) -> Option<String>;
    #[wasm_bindgen(method, getter = textTransform)]
    pub fn text_transform(this: &Style) -> String;
    #[wasm_bindgen(method, getter = fontSize)]
    pub fn font_size(this: &Style) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn content(this: &Style) -> String;
    /// For what is seldom read.
    #[wasm_bindgen(method, js_name = getPropertyValue)]
    pub fn property(this: &Style, name: &str) -> String;

    /// Reads `receiver`'s property with the getter that `target` has. This gets past a form's field of the same name.
    #[wasm_bindgen(js_namespace = Reflect, js_name = get)]
    pub fn get_via(target: &Node, name: &str, receiver: &Node) -> Option<Node>;
}

thread_local! {
    static HAS_SHADOW_PROPERTY: bool = document()
        .document_element()
        .is_some_and(|root| js_sys::Reflect::has(&root, &"openOrClosedShadowRoot".into()).unwrap_or(false));
}

pub fn document() -> Node {
    crate::document::get().unchecked_into()
}

pub fn window() -> Window {
    crate::document::window().unchecked_into()
}

/// An element's shadow root, open or closed. The roots that the browser puts in its own controls are not given.
pub fn shadow_root(element: &web_sys::Element) -> Option<web_sys::ShadowRoot> {
    let node: &Node = element.unchecked_ref();
    node.shadow_root(&node.tag()).map(JsCast::unchecked_into)
}

fn can_host_shadow_root(tag: &str) -> bool {
    matches!(tag, "div" | "span" | "p" | "section" | "article" | "aside" | "blockquote" | "body" | "footer" | "header")
        || matches!(tag, "main" | "nav" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
        || tag.contains('-')
}

impl Node {
    pub fn id(&self) -> protocol::ids::NodeId {
        crate::nodes::id(self.unchecked_ref())
    }

    /// The tag name. An `input` within an unclosed `svg` has none of an input's properties, so it is called `unknown`.
    pub fn tag(&self) -> String {
        let name = self.local_name();
        let has_properties = matches!(name.as_str(), "input" | "textarea" | "select" | "option" | "slot");
        if has_properties && !self.is_html() { "unknown".into() } else { name }
    }

    pub fn is_html(&self) -> bool {
        self.namespace().as_deref() == Some("http://www.w3.org/1999/xhtml")
    }

    pub fn shadow_root(&self, tag: &str) -> Option<Node> {
        if !can_host_shadow_root(tag) {
            None
        } else if HAS_SHADOW_PROPERTY.with(|has| *has) {
            self.firefox_shadow_root()
        } else {
            webext::content::shadow_root(self).map(JsCast::unchecked_into)
        }
    }

    /// The names, separated by commas.
    pub fn attribute_names(&self) -> String {
        if self.has_attributes() { self.attribute_list().join() } else { String::new() }
    }

    /// A URL property such as `href`, resolved. That of an SVG link is an object, so its attribute is used instead.
    pub fn url_property(&self, name: &str) -> String {
        let resolved = js_sys::Reflect::get(self, &name.into()).ok().and_then(|value| value.as_string());
        resolved.or_else(|| self.attribute(name)).unwrap_or_default()
    }

    pub fn rect(&self) -> Rect {
        let bounds = self.bounds();
        Rect { left: bounds.left(), top: bounds.top(), right: bounds.right(), bottom: bounds.bottom() }
    }

    pub fn scroll(&self) -> Scroll {
        Scroll {
            x: self.scroll_left().saturating_abs(),
            y: self.scroll_top().saturating_abs(),
            max_x: self.scroll_width().saturating_sub(self.client_width()),
            max_y: self.scroll_height().saturating_sub(self.client_height()),
        }
    }

    /// This element and its ancestors in the flat tree, innermost first, to a depth that no real page exceeds.
    pub fn self_and_ancestors(&self) -> impl Iterator<Item = Node> {
        let parent = |node: &Node| {
            let parent = node.assigned_slot().or_else(|| node.parent_node())?;
            if parent.kind() == ELEMENT { Some(parent) } else { parent.host() }
        };
        std::iter::successors(Some(self.clone()), parent).take(200)
    }

    /// Follows `pick` from this document down through shadow roots.
    pub fn innermost(&self, pick: impl Fn(&Node) -> Option<Node>) -> Option<Node> {
        let mut found = pick(self)?;
        while let Some(inner) =
            found.shadow_root(&found.tag()).and_then(|root| pick(&root).filter(|n| n.root() == root))
        {
            found = inner;
        }
        Some(found)
    }

    pub fn focused(&self) -> Option<Node> {
        self.innermost(Node::active_element)
    }
}

impl List {
    pub fn iter(&self) -> impl Iterator<Item = Node> {
        (0..self.length()).filter_map(|index| self.at(index))
    }
}

impl Window {
    pub fn viewport(&self) -> Rect {
        Rect { left: 0, top: 0, right: self.inner_width(), bottom: self.inner_height() }
    }
}
