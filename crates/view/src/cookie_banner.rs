//! Tells from a snapshot where a cookie banner may be, so that a page with no sign of one is asked nothing more.

use crate::control::Frame;
use crate::snapshot::{Layer, Line, Position, Snapshot};
use crate::text::Fnv1a;
use protocol::ids::NodeId;

const TOPICS: [&str; 14] = [
    "cookie",
    "consent",
    "privacy",
    "tracking",
    "traceurs",
    "témoins",
    "confidentialit",
    "einwillig",
    "datenschutz",
    "privacidad",
    "galet",
    "ciastecz",
    "kakor",
    "çerez",
];
/// The least text, beside its links, of a line in the page's flow. Less is a footer's "Cookie policy".
const MIN_SENTENCE_BYTES: usize = 30;
/// A floating frame that is narrower than this is a chat's button or a badge.
const MIN_FRAME_WIDTH_PX: i32 = 280;

/// Something on screen that may be a cookie banner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BannerSign {
    /// The index of its document in the snapshot.
    pub document: usize,
    /// For a frame that was not read, its element in that document.
    pub frame_element: Option<NodeId>,
    /// Differs when something new floats over the page. It is the same for all that scrolls with the page.
    pub hash: u64,
}

pub fn speaks_of_consent(text: &str) -> bool {
    let text = text.to_lowercase();
    TOPICS.iter().any(|topic| text.contains(topic))
}

impl Snapshot {
    /// At most one for each document, and one for each frame that was not read.
    pub fn banner_signs(&self) -> Vec<BannerSign> {
        let mut signs = Vec::<BannerSign>::new();
        for line in self.lines.iter().filter(|line| line.position == Position::OnScreen) {
            let (document, floats) = (line.document, line.is_fixed || line.live || line.layer == Layer::Front);
            for control in self.controls_on(line).iter().filter(|it| floats && it.rect.width() >= MIN_FRAME_WIDTH_PX) {
                if let Some(Frame::Withheld(_)) = control.frame {
                    let hash = control.rect.height().unsigned_abs().into();
                    signs.push(BannerSign { document, frame_element: Some(control.node), hash });
                }
            }
            if !self.is_about_consent(line, floats) {
                continue;
            }
            let hash = if floats { Fnv1a::new().letters(&line.text).0 } else { 0 };
            match signs.iter_mut().find(|sign| (sign.document, sign.frame_element) == (document, None)) {
                Some(sign) => sign.hash = sign.hash.wrapping_add(hash),
                None => signs.push(BannerSign { document, frame_element: None, hash }),
            }
        }
        signs
    }

    fn is_about_consent(&self, line: &Line, floats: bool) -> bool {
        let is_sentence = line.text.len() >= MIN_SENTENCE_BYTES;
        let is_in_a_link = || self.controls_on(line).iter().any(|control| speaks_of_consent(&control.name));
        ((floats || is_sentence) && speaks_of_consent(&line.text)) || (is_sentence && is_in_a_link())
    }
}
