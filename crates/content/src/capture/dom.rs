//! Bindings to the part of the DOM that a capture reads.
//!
//! One type stands for every kind of node, so that the walk makes no casts. Coordinates are declared as integers, so
//! they are truncated as they cross into WASM. Those marked `final` go through a prototype, as a form's field hides any
//! property of the form that has its name.

use super::reader::{self, Kind};
use super::tags::Tag;
use protocol::capture::{Rect, Scroll};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Node;
    #[wasm_bindgen(method, final, js_class = "Node", getter = lastChild)]
    pub fn last_child(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, final, js_class = "Node", getter = previousSibling)]
    pub fn previous_sibling(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, final, js_class = "Node", getter = parentNode)]
    pub fn parent_node(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, final, js_class = "Node", getter = isConnected)]
    pub fn is_connected(this: &Node) -> bool;
    #[wasm_bindgen(method, final, js_class = "Node", js_name = getRootNode)]
    pub fn root(this: &Node) -> Node;
    #[wasm_bindgen(method, final, js_class = "Node", getter = textContent)]
    pub fn text_content(this: &Node) -> String;
    #[wasm_bindgen(method, getter)]
    fn host(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter)]
    pub fn data(this: &Node) -> String;

    #[wasm_bindgen(method, final, js_class = "Element", getter = assignedSlot)]
    fn assigned_slot(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, final, js_class = "Element", getter = firstElementChild)]
    pub fn first_element(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, final, js_class = "Element", getter = nextElementSibling)]
    pub fn next_element(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, final, js_class = "Element", getter = namespaceURI)]
    fn namespace(this: &Node) -> Option<String>;
    #[wasm_bindgen(method, final, js_class = "Element", js_name = getAttribute)]
    pub fn attribute(this: &Node, name: &str) -> Option<String>;
    #[wasm_bindgen(method, final, js_class = "Element")]
    pub fn matches(this: &Node, selector: &str) -> bool;
    #[wasm_bindgen(method, final, catch, js_class = "Element", js_name = matches)]
    pub fn try_matches(this: &Node, selector: &str) -> Result<bool, JsValue>;
    #[wasm_bindgen(method, final, js_class = "Element", js_name = querySelector)]
    pub fn first(this: &Node, selector: &str) -> Option<Node>;
    #[wasm_bindgen(method, final, js_class = "Element", js_name = checkVisibility)]
    pub fn is_rendered(this: &Node) -> bool;
    #[wasm_bindgen(method, js_name = assignedNodes)]
    pub fn assigned_nodes(this: &Node) -> List;
    #[wasm_bindgen(method, getter = shadowRoot)]
    pub fn open_shadow_root(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = openOrClosedShadowRoot)]
    fn firefox_shadow_root(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter = isContentEditable)]
    pub fn is_editable(this: &Node) -> bool;

    #[wasm_bindgen(method, final, js_class = "Element", js_name = getBoundingClientRect)]
    fn bounds(this: &Node) -> Bounds;
    #[wasm_bindgen(method, final, js_class = "Element", getter = clientWidth)]
    pub fn client_width(this: &Node) -> i32;
    #[wasm_bindgen(method, final, js_class = "Element", getter = clientHeight)]
    pub fn client_height(this: &Node) -> i32;
    #[wasm_bindgen(method, final, js_class = "Element", getter = scrollWidth)]
    fn scroll_width(this: &Node) -> i32;
    #[wasm_bindgen(method, final, js_class = "Element", getter = scrollHeight)]
    fn scroll_height(this: &Node) -> i32;
    #[wasm_bindgen(method, final, js_class = "Element", getter = scrollLeft)]
    fn scroll_left(this: &Node) -> i32;
    #[wasm_bindgen(method, final, js_class = "Element", getter = scrollTop)]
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
    #[wasm_bindgen(method, js_name = querySelectorAll)]
    pub fn all(this: &Node, selector: &str) -> List;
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
    pub fn create_range(this: &Node) -> TextRange;

    pub type TextRange;
    #[wasm_bindgen(method, js_name = selectNodeContents)]
    fn select(this: &TextRange, node: &Node);
    #[wasm_bindgen(method, js_name = getBoundingClientRect)]
    fn range_bounds(this: &TextRange) -> Bounds;

    #[wasm_bindgen(js_name = Set)]
    pub type NodeSet;
    #[wasm_bindgen(constructor, js_class = "Set")]
    pub fn new() -> NodeSet;
    #[wasm_bindgen(method)]
    pub fn add(this: &NodeSet, node: &Node);
    #[wasm_bindgen(method)]
    pub fn has(this: &NodeSet, node: &Node) -> bool;

    /// An array or any of the DOM's collections.
    pub type List;
    #[wasm_bindgen(method, getter)]
    pub fn length(this: &List) -> u32;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn at(this: &List, index: u32) -> Option<Node>;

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
    pub fn content(this: &Style) -> String;
    /// For what is seldom read.
    #[wasm_bindgen(method, js_name = getPropertyValue)]
    pub fn property(this: &Style, name: &str) -> String;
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
    node.shadow_root(node.tag()).map(JsCast::unchecked_into)
}

impl Node {
    pub fn id(&self) -> protocol::ids::NodeId {
        crate::nodes::id(self.unchecked_ref())
    }

    pub fn tag(&self) -> Tag {
        if let Kind::Element(tag) = reader::kind(self) { tag } else { Tag::default() }
    }

    pub fn is_element(&self) -> bool {
        matches!(reader::kind(self), Kind::Element(_))
    }

    /// The parent or, of a shadow root, its host.
    pub fn parent_or_host(&self) -> Option<Node> {
        self.parent_node().or_else(|| (!self.is_element()).then(|| self.host()).flatten())
    }

    pub fn child_elements(&self) -> impl Iterator<Item = Node> + use<> {
        std::iter::successors(self.first_element(), Node::next_element)
    }

    pub fn is_html(&self) -> bool {
        self.namespace().as_deref() == Some("http://www.w3.org/1999/xhtml")
    }

    pub fn shadow_root(&self, tag: Tag) -> Option<Node> {
        if !tag.can_host_shadow_root {
            None
        } else if HAS_SHADOW_PROPERTY.with(|has| *has) {
            self.firefox_shadow_root()
        } else {
            webext::content::shadow_root(self).map(JsCast::unchecked_into)
        }
    }

    /// A URL property such as `href`, resolved. That of an SVG link is an object, so its attribute is used instead.
    pub fn url_property(&self, name: &str) -> String {
        let resolved = crate::js::get(self, name).as_string();
        resolved.or_else(|| self.attribute(name)).unwrap_or_default()
    }

    pub fn rect(&self) -> Rect {
        self.bounds().rect()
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
            if parent.is_element() { Some(parent) } else { parent.host() }
        };
        std::iter::successors(Some(self.clone()), parent).take(200)
    }

    /// Follows `pick` from this document down through shadow roots.
    pub fn innermost(&self, pick: impl Fn(&Node) -> Option<Node>) -> Option<Node> {
        let mut found = pick(self)?;
        while let Some(inner) = found.shadow_root(found.tag()).and_then(|root| pick(&root).filter(|n| n.root() == root))
        {
            found = inner;
        }
        Some(found)
    }

    pub fn focused(&self) -> Option<Node> {
        self.innermost(Node::active_element)
    }
}

impl Bounds {
    fn rect(&self) -> Rect {
        Rect { left: self.left(), top: self.top(), right: self.right(), bottom: self.bottom() }
    }
}

impl TextRange {
    pub fn measure(&self, text: &Node) -> Rect {
        self.select(text);
        self.range_bounds().rect()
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
