//! Finds the URLs of a page's images, videos and files, and reads its `blob:` URLs.

use crate::{document, js, tree};
use base64::prelude::*;
use js_sys::Uint8Array;
use protocol::page::ContentError;
use protocol::resources::{GetDocumentType, ListMedia, Media, MediaItem, ReadBlob};
use std::cell::RefCell;
use wasm_bindgen::JsValue;
use web_sys::{Element, XmlHttpRequest};

/// A smaller picture is an avatar or an icon.
const MIN_MEDIA_SIDE_PX: f64 = 150.0;
const MAX_ITEMS: usize = 20;
const RESOURCE_ELEMENTS: &str = "a[href],img,video,audio,canvas,embed,iframe,object";

pub fn document_type(_: GetDocumentType) -> Result<String, ContentError> {
    Ok(js::string(&document::get(), "contentType"))
}

pub fn list(ListMedia(node): ListMedia) -> Result<Media, ContentError> {
    let elements = match node {
        Some(node) => vec![resource_element(tree::connected_element(node)?)],
        None => main_media(),
    };
    let loaded = js::call(&js::get(&document::window(), "performance"), "getEntriesByType", &["resource".into()]);
    let playlists =
        js::items::<JsValue>(loaded).map(|entry| js::string(&entry, "name")).filter(|it| it.contains(".m3u8"));
    Ok(Media {
        base: js::string(&document::get(), "baseURI"),
        items: elements.iter().take(MAX_ITEMS).map(describe).collect(),
        playlists: playlists.collect(),
    })
}

fn resource_element(element: Element) -> Element {
    let inner = || tree::query_all_deep(&element, RESOURCE_ELEMENTS).into_iter().next();
    tree::closest(&element, RESOURCE_ELEMENTS).or_else(inner).unwrap_or(element)
}

fn bounds(element: &Element) -> impl Fn(&str) -> f64 + use<> {
    let rect = js::call(element, "getBoundingClientRect", &[]);
    move |side| js::number(&rect, side)
}

/// The large media of a dialog, or else of the article that fills most of the screen, or else of the page.
fn main_media() -> Vec<Element> {
    let document = document::get();
    let is_large = |it: &Element| {
        tree::is_rendered(it) && ["width", "height"].map(bounds(it)).iter().all(|px| *px >= MIN_MEDIA_SIDE_PX)
    };
    let all: Vec<_> = tree::query_all_deep(&document, "img,video").into_iter().filter(is_large).collect();
    let screen = js::number(&document::window(), "innerHeight");
    let on_screen = |post: &Element| {
        let side = bounds(post);
        (side("bottom").min(screen) - side("top").max(0.0)) as i32
    };
    let containers = ["dialog[open],[role=dialog]", "article,[role=article]", "main,[role=main]"];
    let post = containers.iter().find_map(|container| {
        let posts = all.iter().rev().filter_map(|it| tree::closest(it, container));
        posts.filter(|post| on_screen(post) > 0).max_by_key(on_screen)
    });
    all.into_iter().filter(|it| post.as_ref().is_none_or(|post| tree::is_within(it, post))).collect()
}

fn describe(element: &Element) -> MediaItem {
    let stated = ["href", "currentSrc", "src", "data"].map(|name| js::string(element, name));
    let drawn = js::call(element, "toDataURL", &[]).as_string();
    let background = tree::style(element, "backgroundImage").split('"').nth(1).map(str::to_owned);
    let family = element.parent_element().filter(|parent| tree::matches(parent, "picture"));
    let sets = family.iter().flat_map(|picture| tree::query_all(picture, "source")).chain([element.clone()]);
    let size = |source: &Element| ["size", "res", "data-res", "label", "height"].map(|it| tree::attribute(source, it));
    MediaItem {
        is_video: tree::matches(element, "video"),
        address: stated.into_iter().find(|it| !it.is_empty()).or(drawn).or(background).unwrap_or_default(),
        sets: sets.filter_map(|it| it.get_attribute("srcset")).collect(),
        sources: tree::query_all(element, "source[src]")
            .map(|it| (js::string(&it, "src"), size(&it).join(" ")))
            .collect(),
        name: tree::attribute(element, "download"),
        seconds: js::get(element, "duration").as_f64().filter(|it| it.is_finite()).map(|it| it as u32),
        protected: js::truthy(element, "mediaKeys"),
    }
}

thread_local! {
    static PENDING_READ: RefCell<Option<(String, XmlHttpRequest)>> = const { RefCell::new(None) };
}

/// Returns the content in base64, or `None` while it is still loading. The background then asks again.
pub fn read_blob(ReadBlob { address, max_bytes }: ReadBlob) -> Result<Option<String>, ContentError> {
    let start = || {
        let request = XmlHttpRequest::new().ok().filter(|_| address.starts_with("blob:"))?;
        request.open("GET", &address).ok()?;
        js::set(&request, "responseType", &"arraybuffer".into());
        request.send().ok().map(|()| request)
    };
    let gone = || ContentError::Failed("The page no longer holds that as a file, or only streams it.".into());
    let begun = PENDING_READ.take().filter(|(begun, _)| *begun == address).map(|(_, request)| request);
    let request = begun.or_else(start).ok_or_else(gone)?;
    let size = request.get_response_header("content-length").ok().flatten().and_then(|size| size.parse().ok());
    if size.is_some_and(|size: f64| size > f64::from(max_bytes)) {
        // This cannot fail.
        request.abort().ok();
        let megabytes = max_bytes >> 20;
        return Err(ContentError::Failed(format!("It is over {megabytes} MB, too large to be taken out of the page.")));
    }
    if request.ready_state() != XmlHttpRequest::DONE {
        PENDING_READ.set(Some((address, request)));
        return Ok(None);
    }
    // Firefox answers for a revoked address with an empty buffer, and only the status tells.
    let response = js::non_null::<JsValue>(js::get(&request, "response")).filter(|_| request.status() == Ok(200));
    Ok(Some(BASE64_STANDARD.encode(Uint8Array::new(&response.ok_or_else(gone)?).to_vec())))
}
