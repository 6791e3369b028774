//! Maps a font's character codes to text and widths.

use super::{streams, unicode};
use crate::budget::ByteBudget;
use crate::error::Result;
use hayro_cmap::{BfString, CMap, CMapName, CidFamily, load_embedded};
use hayro_font::{CMapResolverFn, FontCache, FontGlyph, FontQuery, FontResolverFn, StandardFont, UNITS_PER_EM};
use hayro_syntax::object::{self, Array, Dict, Name, Stream};
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

/// A document's fonts, each loaded once.
pub struct Fonts<'a> {
    loaded: HashMap<&'a [u8], Option<Rc<Font<'a>>>>,
    cache: FontCache<'a>,
    programs: FontResolverFn,
    cmaps: CMapResolverFn,
}

pub struct Font<'a> {
    inner: hayro_font::Font<'a>,
    dict: Dict<'a>,
    is_composite: bool,
    /// The height of its letters at size 1.
    pub scale: f64,
    collection: OnceCell<Option<CharacterCollection>>,
    characters: RefCell<BTreeMap<u32, Character>>,
}

#[derive(Clone)]
pub struct Character {
    pub text: Option<Rc<str>>,
    /// At size 1, along the direction of writing.
    pub advance: f64,
}

/// One of Adobe's Chinese, Japanese and Korean character collections, which map to Unicode even if the font has no
/// `ToUnicode` table.
struct CharacterCollection {
    codes: CMap,
    to_unicode: CMap,
}

impl<'a> Fonts<'a> {
    pub fn new() -> Self {
        // A font that is not embedded needs a substitute, at least for its widths.
        let programs = |query: &FontQuery| match query {
            FontQuery::Standard(font) => Some(font.get_font_data()),
            FontQuery::Fallback(wish) => Some(wish.pick_standard_font().get_font_data()),
        };
        Self {
            loaded: HashMap::new(),
            cache: FontCache::new(),
            programs: Arc::new(programs),
            cmaps: Arc::new(load_embedded),
        }
    }

    /// Viewers show text in Helvetica when its font is missing from the page's resources.
    pub fn get(&mut self, dict: Dict<'a>, budget: &mut ByteBudget) -> Result<Option<Rc<Font<'a>>>> {
        if let Some(font) = self.loaded.get(dict.data()) {
            return Ok(font.clone());
        }
        let descriptor: Dict = descendant(&dict).as_ref().unwrap_or(&dict).get("FontDescriptor").unwrap_or_default();
        let programs = ["FontFile", "FontFile2", "FontFile3"].map(|key| descriptor.get::<Stream>(key));
        for stream in programs.into_iter().chain([dict.get("ToUnicode"), dict.get("Encoding")]).flatten() {
            streams::charge(&stream, budget)?;
        }
        let inner = if dict.is_empty() {
            self.cache.standard_font(StandardFont::Helvetica, &self.programs)
        } else {
            self.cache.font(&dict, &self.programs, &self.cmaps)
        };
        let font = inner.map(|inner| Rc::new(Font::new(inner, dict.clone())));
        self.loaded.insert(dict.data(), font.clone());
        Ok(font)
    }
}

impl<'a> Font<'a> {
    fn new(inner: hayro_font::Font<'a>, dict: Dict<'a>) -> Self {
        let is = |subtype: &str| dict.get::<Name>("Subtype").is_some_and(|name| name.as_str() == subtype);
        // A Type 3 font has units of its own. An average letter is about half as wide as its font is high.
        let widths = (0..256).filter(|_| is("Type3")).map(|code| inner.code_advance(code).x.abs());
        let widths: Vec<_> = widths.filter(|width| *width > 0.0).collect();
        let scale = 2.0 * widths.iter().sum::<f64>() / widths.len() as f64 / f64::from(UNITS_PER_EM);
        let scale = if widths.is_empty() || (0.5..=2.1).contains(&scale) { 1.0 } else { scale };
        Self {
            is_composite: is("Type0"),
            inner,
            dict,
            scale,
            collection: OnceCell::new(),
            characters: RefCell::default(),
        }
    }

    pub fn is_vertical(&self) -> bool {
        !self.inner.is_horizontal()
    }

    /// The characters of a string, each with whether it is the space that word spacing applies to.
    pub fn read(&self, bytes: &[u8]) -> Vec<(Character, bool)> {
        let (mut characters, mut offset) = (Vec::new(), 0);
        let mut known = self.characters.borrow_mut();
        while offset < bytes.len() {
            let (code, length) = self.inner.read_code(bytes, offset);
            let character = known.entry(code).or_insert_with(|| self.character(code, length));
            characters.push((character.clone(), (code, length) == (32, 1)));
            offset += length.max(1);
        }
        characters
    }

    fn character(&self, code: u32, length: usize) -> Character {
        let stated = match self.inner.glyph(self.inner.map_code(code), code) {
            FontGlyph::Outline(glyph) => glyph.as_unicode(),
            FontGlyph::Type3(glyph) => glyph.as_unicode(),
        };
        let guessed = || {
            if !self.is_composite {
                return char::from_u32(code).map(BfString::Char);
            }
            let collection = self.collection.get_or_init(|| CharacterCollection::of(&self.dict)).as_ref()?;
            collection.to_unicode.lookup_bf_string(collection.codes.lookup_cid_code(code, length as u8)?)
        };
        let text = stated.or_else(guessed).map(|text| match text {
            BfString::Char(character) => character.to_string(),
            BfString::String(text) => text,
        });
        let advance = self.inner.code_advance(code) / f64::from(UNITS_PER_EM);
        Character {
            text: text.as_deref().and_then(unicode::glyph_text).map(Rc::from),
            advance: if self.is_vertical() { advance.y } else { advance.x },
        }
    }
}

impl CharacterCollection {
    fn of(font: &Dict) -> Option<Self> {
        let named = |name| CMap::parse(load_embedded(name)?, load_embedded);
        let info: Dict = descendant(font)?.get("CIDSystemInfo")?;
        let (registry, ordering) = (info.get::<object::String>("Registry")?, info.get::<object::String>("Ordering")?);
        let to_unicode = named(CidFamily::from_registry_ordering(&registry, &ordering).ucs2_cmap()?)?;
        let codes = match font.get::<Name>("Encoding") {
            Some(name) if name.starts_with(b"Identity") => CMap::identity_h(),
            Some(name) => CMap::parse(load_embedded(CMapName::from_bytes(&name))?, load_embedded)?,
            None => CMap::parse(&font.get::<Stream>("Encoding")?.decoded_data().ok()?, load_embedded)?,
        };
        Some(Self { codes, to_unicode })
    }
}

fn descendant<'a>(font: &Dict<'a>) -> Option<Dict<'a>> {
    font.get::<Array>("DescendantFonts")?.iter().next()
}
