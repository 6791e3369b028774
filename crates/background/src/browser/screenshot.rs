//! Takes screenshots, draws masks and labels on them, and scales images down.

use super::label_placement::{self, Pixels};
use super::session::Session;
use super::tab_info::get_tab;
use super::{action, content_script};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use host::{ActionKind, PageError, ScreenshotSpec};
use js_sys::{Array, Uint8Array};
use protocol::act::RunIndicator;
use protocol::ids::{FrameId, TabId};
use protocol::input::{Area, Point};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ImageBitmap, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

const LABEL_COLOUR: &str = "#c2185b";
const MASK_COLOUR: &str = "#808080";
/// Providers scale a larger image down, or refuse it.
const MAX_SIDE_PX: f64 = 1_568.0;

#[wasm_bindgen]
extern "C" {
    // A worker and a page both have it, on globals of different types.
    #[wasm_bindgen(catch, js_name = createImageBitmap)]
    async fn create_image_bitmap(blob: &Blob) -> Result<JsValue, JsValue>;
}

fn failed(reason: impl std::fmt::Display) -> PageError {
    PageError::Failed(format!("No screenshot could be taken ({reason}). Read the page as text instead."))
}

pub async fn take(session: &Session, tab: TabId, spec: &ScreenshotSpec) -> Result<llm::Image, PageError> {
    session.unless_blocked(tab, content_script::set_presence(tab, FrameId::TOP, RunIndicator::Hidden)).await?;
    let captured = match spec.whole_page {
        true => session.unless_blocked(tab, capture_page(tab, spec.size)).await,
        false => session.unless_blocked(tab, capture_viewport(session, tab)).await,
    };
    let shown =
        session.unless_blocked(tab, content_script::set_presence(tab, FrameId::TOP, content_script::banner())).await;
    // Where a dialog is in the way, the next request brings the banner back.
    session.state(|state| state.tab(tab).into_iter().for_each(|tab| tab.has_banner &= shown.is_ok()));
    shown?;
    let png = STANDARD.decode(captured??).map_err(failed)?;
    let bytes = annotate(&png, spec).await.map_err(|thrown| failed(webext::Error::from(thrown)))?;
    Ok(llm::Image { media_type: "image/png".to_owned(), bytes })
}

/// A PNG in base64.
async fn capture_viewport(session: &Session, tab: TabId) -> Result<String, PageError> {
    let reason = match webext::tabs::capture(&get_tab(tab).await?).await {
        // Chrome captures whichever tab is active, and the user may have just switched to another.
        Ok(url) if !webext::debugger::exists() || get_tab(tab).await?.active => {
            return Ok(url.split_once(',').unwrap_or_default().1.to_owned());
        }
        Ok(_) => "the tab is not in front".to_owned(),
        Err(error) => error.0,
    };
    action::begin(session, tab, ActionKind::Operate).await?;
    let reply = webext::debugger::command(tab, "Page.captureScreenshot", json!({ "format": "png" })).await;
    reply.ok().and_then(|reply| reply["data"].as_str().map(str::to_owned)).ok_or_else(|| failed(reason))
}

async fn capture_page(tab: TabId, Point(width, height): Point) -> Result<String, PageError> {
    if !webext::debugger::exists() {
        let url = webext::tabs::capture_page(tab, width, height).await.map_err(failed)?;
        return Ok(url.split_once(',').unwrap_or_default().1.to_owned());
    }
    let zoom = webext::tabs::zoom(tab).await.map_err(failed)?;
    let clip = json!({ "x": 0, "y": 0, "width": f64::from(width) * zoom, "height": f64::from(height) * zoom, "scale": 1.0 / zoom });
    let options = json!({ "format": "png", "captureBeyondViewport": true, "clip": clip });
    let reply = webext::debugger::command(tab, "Page.captureScreenshot", options).await.map_err(failed)?;
    reply["data"].as_str().map(str::to_owned).ok_or_else(|| failed("Chrome gave no image"))
}

/// Scales an image down to a JPEG. Encoding it again also drops its metadata, such as where a photo was taken.
pub async fn shrink(image: llm::Image) -> Result<llm::Image, JsValue> {
    let bitmap = decode(&image.bytes).await?;
    let scale = (MAX_SIDE_PX / f64::from(bitmap.width().max(bitmap.height()))).min(1.0);
    let side = |pixels: u32| (f64::from(pixels) * scale).round().max(1.0) as i32;
    let (canvas, _) = scaled_canvas(&bitmap, Point(side(bitmap.width()), side(bitmap.height())))?;
    let options = web_sys::ImageEncodeOptions::new();
    options.set_type("image/jpeg");
    options.set_quality(0.9);
    Ok(llm::Image {
        media_type: "image/jpeg".to_owned(),
        bytes: blob_bytes(canvas.convert_to_blob_with_options(&options)?).await?,
    })
}

async fn decode(image: &[u8]) -> Result<ImageBitmap, JsValue> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(image)))?;
    Ok(create_image_bitmap(&blob).await?.unchecked_into())
}

/// A canvas of the given size, with the bitmap scaled onto a white background.
fn scaled_canvas(
    bitmap: &ImageBitmap,
    Point(width, height): Point,
) -> Result<(OffscreenCanvas, OffscreenCanvasRenderingContext2d), JsValue> {
    let canvas = OffscreenCanvas::new(width.unsigned_abs(), height.unsigned_abs())?;
    let context: OffscreenCanvasRenderingContext2d = canvas.get_context("2d")?.ok_or("no canvas")?.unchecked_into();
    js_sys::Reflect::set(&context, &"imageSmoothingQuality".into(), &"high".into())?;
    context.set_fill_style_str("#fff");
    context.fill_rect(0.0, 0.0, width.into(), height.into());
    context.draw_image_with_image_bitmap_and_dw_and_dh(bitmap, 0.0, 0.0, width.into(), height.into())?;
    bitmap.close();
    Ok((canvas, context))
}

async fn blob_bytes(encoding: js_sys::Promise) -> Result<Vec<u8>, JsValue> {
    let encoded: Blob = JsFuture::from(encoding).await?.unchecked_into();
    Ok(Uint8Array::new(&JsFuture::from(encoded.array_buffer()).await?).to_vec())
}

async fn annotate(png: &[u8], spec: &ScreenshotSpec) -> Result<Vec<u8>, JsValue> {
    let (canvas, context) = scaled_canvas(&decode(png).await?, spec.size)?;

    context.set_fill_style_str(MASK_COLOUR);
    for [x, y, width, height] in spec.covers.iter().map(sides) {
        context.fill_rect(x, y, width, height);
    }
    if !spec.marks.is_empty() {
        draw_marks(&context, spec)?;
    }
    blob_bytes(canvas.convert_to_blob()?).await
}

fn draw_marks(context: &OffscreenCanvasRenderingContext2d, spec: &ScreenshotSpec) -> Result<(), JsValue> {
    let rgba = context.get_image_data(0.0, 0.0, spec.size.0.into(), spec.size.1.into())?.data();
    let labels = label_placement::place(&Pixels { rgba: &rgba, size: spec.size }, &spec.marks);
    context.set_stroke_style_str(LABEL_COLOUR);
    for [x, y, width, height] in spec.marks.iter().map(|(_, area)| sides(area)) {
        context.stroke_rect(x - 0.5, y - 0.5, width + 1.0, height + 1.0);
    }
    context.set_font("bold 11px sans-serif");
    for ((text, _), [x, y, width, height]) in spec.marks.iter().zip(labels.iter().map(sides)) {
        context.set_fill_style_str(LABEL_COLOUR);
        context.fill_rect(x, y, width, height);
        context.set_fill_style_str("#fff");
        context.fill_text_with_max_width(text, x + 2.0, y + height - 3.0, width - 4.0)?;
    }
    Ok(())
}

fn sides(area: &Area) -> [f64; 4] {
    [area.x, area.y, area.width, area.height].map(f64::from)
}
