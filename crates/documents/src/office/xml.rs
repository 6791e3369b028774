//! A part of an Office file as a tree, with names stripped of their prefixes.

use super::{Archive, zip_error};
use crate::charset;
use crate::error::{Error, Result};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};
use std::io::Read;
use zip::result::ZipError;

/// Bounds the recursion of the code that walks the tree.
const MAX_DEPTH: usize = 200;
const MAX_ELEMENTS: usize = 3_000_000;

#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// The text before the first child.
    pub text: String,
    /// The text between this element and its next sibling.
    pub tail: String,
}

impl Element {
    /// The root of a part, which is empty if the archive lacks the part.
    pub fn load(archive: &mut Archive, part: &str) -> Result<Self> {
        let mut bytes = Vec::new();
        match archive.by_name(part) {
            Err(ZipError::FileNotFound) => return Ok(Self::default()),
            file => file.map_err(zip_error)?.read_to_end(&mut bytes).map_err(damaged)?,
        };
        parse(&charset::decode(&bytes, None))
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Without their prefixes, two attributes may have the same name.
    pub fn attributes_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.attributes.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn number(&self, attribute: &str) -> Option<usize> {
        self.attribute(attribute)?.parse().ok()
    }

    /// The outermost elements called `name`, at any depth.
    pub fn find_all(&self, name: &str) -> Vec<&Self> {
        self.children
            .iter()
            .flat_map(|child| if child.name == name { vec![child] } else { child.find_all(name) })
            .collect()
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |element, name| element.children.iter().find(|child| child.name == *name))
    }

    /// The `val` attribute of the element at `path`, which is how Word stores a property.
    pub fn value(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.attribute("val")
    }

    fn push_text(&mut self, text: &str) {
        self.children.last_mut().map_or(&mut self.text, |child| &mut child.tail).push_str(text);
    }

    fn new(tag: &BytesStart) -> Result<Self> {
        let mut element = Self { name: tag.local_name().as_ref().to_owned(), ..Self::default() };
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(damaged)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?;
            element.attributes.push((attribute.key.local_name().as_ref().to_owned(), value.into_owned()));
        }
        Ok(element)
    }
}

fn damaged(detail: impl ToString) -> Error {
    Error::damaged("document", detail)
}

fn parse(xml: &str) -> Result<Element> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut current, mut ancestors, mut count) = (Element::default(), Vec::new(), 0);
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(_) if ancestors.len() == MAX_DEPTH => return Err(damaged("its elements nest too deeply")),
            Event::Start(_) if count == MAX_ELEMENTS => {
                return Err(Error::Unsupported { what: "a document of over 3 million elements", advice: "Split it." });
            }
            Event::Start(tag) => {
                count += 1;
                ancestors.push(std::mem::replace(&mut current, Element::new(&tag)?));
            }
            Event::End(_) => {
                let mut child = std::mem::replace(&mut current, ancestors.pop().unwrap_or_default());
                child.children.shrink_to_fit();
                current.children.push(child);
            }
            Event::Text(text) => current.push_text(&text),
            Event::CData(text) => current.push_text(&text),
            Event::GeneralRef(name) => current.push_text(&escape::unescape(&format!("&{};", &*name)).map_err(damaged)?),
            Event::Eof if ancestors.is_empty() => return Ok(current.children.pop().unwrap_or_default()),
            Event::Eof => return Err(damaged("its text breaks off")),
            Event::Empty(_) | Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
        }
    }
}
