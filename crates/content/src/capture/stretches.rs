//! Spares a routine capture the parts of a page that are off screen and have not changed.
//!
//! A *stretch* is a run of sibling elements, with all that they hold, that lies wholly above or below the viewport.
//! A walk notes where each is in its capture, and the next walk repeats those records rather than read the elements.
//! What is on screen is always read, since styles such as `:hover` and `:checked` change it with no change to the DOM.

use super::dom::Node;
use super::mutations::{self, Changes};
use super::reader::{self, ElementFacts};
use super::secrets;
use super::walker::{Children, Inherited, OpenElement, Pass, Walker};
use protocol::capture::{Cursor, Flags, Rect};
use std::cell::RefCell;
use std::ops::Range;
use wasm_bindgen::JsCast;

/// A stretch ends once it has this many nodes. Longer ones take fewer checks, and more is read again for one change.
const FULL_NODES: u32 = 80;
/// A shorter one is read as quickly as it is checked.
const MIN_NODES: u32 = 5;

/// What a stretch's records depend on, beyond the nodes and attributes within it.
#[derive(Clone)]
pub enum Dependency {
    /// A style could render this element, perhaps fixed to the screen.
    Unrendered(Node),
    /// A style could give this element back its visibility or its opacity.
    Unseen(Node),
    /// With its [`reader::hash_field`].
    Field(Node, u32),
    /// An element that labels one of the stretch's.
    Reference(Node),
}

/// How far a walk has got.
#[derive(Clone, Copy)]
struct Checkpoint {
    cursor: Cursor,
    nodes: u32,
    texts: u32,
    at_text_boundary: bool,
    dependencies: usize,
}

/// What a stretch takes from its parent. The last says whether the parent is tall.
type Surroundings = (Inherited, Flags, bool);

struct Stretch {
    first: (Node, Rect),
    last: (Node, Rect),
    /// Around all of its boxes.
    extent: Rect,
    span: Range<Checkpoint>,
    surroundings: Surroundings,
    has_draggable: bool,
    dependencies: Vec<Dependency>,
}

/// What is kept of an open element, for the stretch that it may belong to and those within it.
pub struct Progress {
    start: Checkpoint,
    /// [`Stretches::interruptions`] when it was opened.
    interruptions: u32,
    extent: Rect,
    is_restyled: bool,
    /// The stretch that its latest children make up.
    growing: Option<Stretch>,
}

/// All that could change every stretch at once: the viewport, the style sheets' revision, and the secrets.
type Conditions = (Rect, u32, Vec<String>);

/// The stretches of the last routine capture.
struct Kept {
    serial: u32,
    conditions: Conditions,
    stretches: Vec<Option<Stretch>>,
    /// From each stretch's first element to its index.
    starts: js_sys::Map,
}

#[derive(Default)]
pub struct Stretches {
    earlier: Option<(Kept, Changes)>,
    /// `None` unless this is a routine capture.
    noted: Option<Kept>,
    /// Counts what no stretch may hold: elements on screen, those that move by themselves, and other stretches.
    interruptions: u32,
    dependencies: Vec<Dependency>,
}

thread_local! {
    static KEPT: RefCell<Option<Kept>> = const { RefCell::new(None) };
}

pub fn forget() {
    KEPT.take();
    mutations::stop();
}

impl Stretches {
    pub fn interrupt(&mut self) {
        self.interruptions += 1;
    }

    pub fn depend_on(&mut self, dependency: impl FnOnce() -> Dependency) {
        if self.noted.is_some() {
            self.dependencies.push(dependency());
        }
    }

    /// Keeps this walk's stretches for the next, and returns the serial number by which that asks for them.
    pub fn keep(self) -> Option<u32> {
        let serial = self.noted.as_ref()?.serial;
        KEPT.set(self.noted);
        Some(serial)
    }

    fn add(&mut self, stretch: Stretch) {
        self.interrupt();
        if let Some(noted) = &mut self.noted {
            noted.starts.set(&stretch.first.0, &(noted.stretches.len() as u32).into());
            noted.stretches.push(Some(stretch));
        }
    }

    /// Ends a stretch that has been growing. Its dependencies are still among the walk's.
    fn complete(&mut self, stretch: Option<Stretch>) {
        let Some(mut stretch) = stretch.filter(|it| it.span.end.nodes - it.span.start.nodes >= MIN_NODES) else {
            return;
        };
        let own = self.dependencies.get(stretch.span.start.dependencies..stretch.span.end.dependencies);
        stretch.dependencies = own.unwrap_or_default().to_vec();
        self.add(stretch);
    }
}

fn around(a: Rect, b: Rect) -> Rect {
    Rect { top: a.top.min(b.top), bottom: a.bottom.max(b.bottom), ..a }
}

/// How far an element has moved, provided that it has kept its size. Scrolling by a fraction changes either by a pixel.
fn movement((element, then): &(Node, Rect)) -> Option<(i32, i32)> {
    let now = element.rect();
    let is_same_size = now.width().abs_diff(then.width()) <= 1 && now.height().abs_diff(then.height()) <= 1;
    is_same_size.then(|| (now.left.wrapping_sub(then.left), now.top.wrapping_sub(then.top)))
}

impl Stretch {
    fn is_unchanged(&self, changes: &Changes) -> bool {
        let mut members = std::iter::successors(Some(self.first.0.clone()), reader::next_sibling);
        let stop = members.find(|member| *member == self.last.0 || changes.is_touched(member));
        let holds = |dependency: &Dependency| match dependency {
            Dependency::Unrendered(element) => !element.is_rendered(),
            Dependency::Unseen(element) => !reader::is_seen(element),
            Dependency::Field(field, hash) => {
                field.is_connected() && !changes.is_touched(field) && reader::hash_field(field) == *hash
            }
            Dependency::Reference(element) => element.is_connected(),
        };
        stop.is_some_and(|stop| !changes.is_touched(&stop)) && self.dependencies.iter().all(holds)
    }
}

impl Walker<'_> {
    /// Has this walk note its stretches, and repeat those of the capture with the serial number `earlier`.
    pub fn use_stretches(&mut self, earlier: Option<u32>) {
        let conditions = (self.viewport, self.sheets.revision, secrets::all_values());
        let (kept, changes) = (KEPT.take(), mutations::take(&self.document));
        // A number that this document never gave must not be taken for one of its own.
        let serial =
            kept.as_ref().map_or_else(|| (js_sys::Math::random() * 4e9) as u32, |it| it.serial.wrapping_add(1));
        let earlier = kept.filter(|kept| Some(kept.serial) == earlier && kept.conditions == conditions).zip(changes);
        if let Some((_, changes)) = &earlier {
            self.document.focused().into_iter().chain(self.marked.clone()).for_each(|node| changes.touch(node));
        }
        let noted = Some(Kept { serial, conditions, stretches: Vec::new(), starts: js_sys::Map::new() });
        self.stretches = Stretches { earlier, noted, ..Stretches::default() };
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            cursor: self.out.cursor(),
            nodes: self.node_count,
            texts: self.text_count,
            at_text_boundary: self.at_text_boundary,
            dependencies: self.stretches.dependencies.len(),
        }
    }

    fn is_off_screen(&self, rect: Rect, inherited: Inherited) -> bool {
        let is_short_page = (1..=self.viewport.height()).contains(&self.scroll.max_y);
        !inherited.in_short_pane && !is_short_page && (rect.bottom < 0 || rect.top > self.viewport.bottom)
    }

    /// Call it before anything is written of an element.
    pub fn begin_element(
        &mut self,
        element: &Node,
        facts: &ElementFacts,
        rect: Rect,
        inherited: Inherited,
    ) -> Progress {
        let (parent, interruptions) = (self.stack.last(), self.stretches.interruptions);
        let is_restyled = parent.is_some_and(|parent| parent.progress.is_restyled)
            || self.stretches.earlier.as_ref().is_some_and(|(_, changes)| changes.restyled.has(element));
        // A menu may be parked far from what opens it.
        let is_parked = facts.position.has(Flags::ABSOLUTE) && parent.is_some_and(|it| it.rect.overlaps(self.viewport));
        let moves_freely = facts.position.has(Flags::FIXED) || facts.is_sticky || is_parked;
        if moves_freely || self.pass != Pass::Page || !self.is_off_screen(rect, inherited) {
            self.stretches.interrupt();
        }
        let start = self.checkpoint();
        if facts.has_no_opacity || !facts.is_visible {
            self.stretches.depend_on(|| Dependency::Unseen(element.clone()));
        }
        Progress { start, interruptions, extent: rect, is_restyled, growing: None }
    }

    /// Call it once an element has been written, and is no longer on the stack.
    pub fn end_element(&mut self, OpenElement { element, rect, flags, progress, .. }: OpenElement) {
        let (end, viewport, stretches) = (self.checkpoint(), self.viewport, &mut self.stretches);
        let Some(parent) = self.stack.last_mut().filter(|_| stretches.noted.is_some()) else { return };
        parent.progress.extent = around(parent.progress.extent, progress.extent);
        if progress.interruptions != stretches.interruptions {
            stretches.complete(progress.growing);
            return stretches.complete(parent.progress.growing.take());
        }
        if !matches!(parent.children, Children::From(_)) {
            return;
        }
        let surroundings = (parent.inherited, parent.flags, parent.is_tall(viewport));
        let growing = parent.progress.growing.get_or_insert_with(|| Stretch {
            first: (element.clone(), rect),
            last: (wasm_bindgen::JsValue::NULL.unchecked_into(), rect),
            extent: progress.extent,
            span: progress.start..end,
            surroundings,
            has_draggable: false,
            dependencies: Vec::new(),
        });
        (growing.last, growing.extent, growing.span.end) =
            ((element, rect), around(growing.extent, progress.extent), end);
        growing.has_draggable |= flags.has(Flags::DRAGGABLE);
        if end.nodes - growing.span.start.nodes >= FULL_NODES {
            stretches.complete(parent.progress.growing.take());
        }
    }

    /// Repeats the stretch that begins with this element, if there is one and it still holds. Returns whether it did.
    pub fn repeat_stretch(&mut self, first: &Node) -> bool {
        let Some((mut stretch, (x, y))) = self.take_stretch(first) else { return false };
        let (then, start) = (stretch.span.clone(), self.checkpoint());
        let cursors = self.out.repeat(&(then.start.cursor..then.end.cursor), (x, y));
        self.node_count += then.end.nodes - then.start.nodes;
        self.text_count += then.end.texts - then.start.texts;
        self.at_text_boundary = then.end.at_text_boundary;
        for dependency in &stretch.dependencies {
            if let Dependency::Reference(element) = dependency {
                self.refer_to(element.clone());
            }
        }
        stretch.span = Checkpoint { cursor: cursors.start, ..start }..self.checkpoint();
        [&mut stretch.first.1, &mut stretch.last.1, &mut stretch.extent]
            .into_iter()
            .for_each(|it| *it = it.moved(x, y));
        if let Some(parent) = self.stack.last_mut() {
            parent.holds_draggable |= stretch.has_draggable;
            parent.children = Children::From(reader::next_sibling(&stretch.last.0));
            self.stretches.complete(parent.progress.growing.take());
        }
        self.stretches.add(stretch);
        true
    }

    /// The stretch, and how far it has moved.
    fn take_stretch(&mut self, first: &Node) -> Option<(Stretch, (i32, i32))> {
        let (kept, _) = self.stretches.earlier.as_mut().filter(|_| self.pass == Pass::Page)?;
        let stretch = kept.stretches.get_mut(kept.starts.get(first).as_f64()? as usize)?.take()?;
        let ((_, changes), parent) = (self.stretches.earlier.as_ref()?, self.stack.last()?);
        let fits = !parent.progress.is_restyled
            && matches!(parent.children, Children::From(_))
            && stretch.surroundings == (parent.inherited, parent.flags, parent.is_tall(self.viewport))
            && stretch.span.start.at_text_boundary == self.at_text_boundary;
        let (x, y) = (fits && stretch.is_unchanged(changes)).then(|| movement(&stretch.first))??;
        let has_moved_whole =
            movement(&stretch.last).is_some_and(|last| last.0.abs_diff(x) <= 1 && last.1.abs_diff(y) <= 1);
        (has_moved_whole && self.is_off_screen(stretch.extent.moved(x, y), parent.inherited))
            .then_some((stretch, (x, y)))
    }
}
