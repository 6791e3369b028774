//! Pictures a tab, and draws on the picture.

use super::{Run, open_tab, transport};
use agent::host::{Operator, PageError, Sketch, Touch};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use js_sys::{Array, Uint8Array};
use protocol::act::Presence;
use protocol::ids::{FrameId, TabId};
use protocol::input::{Area, Point};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ImageBitmap, OffscreenCanvas, OffscreenCanvasRenderingContext2d as Pen};

const MARK: &str = "#c2185b";
const COVER: &str = "#808080";
const LABEL_HEIGHT: f64 = 13.0;
const DIGIT_WIDTH: f64 = 7.0;
/// Providers scale a larger image down, or refuse it.
const LONGEST_SIDE: f64 = 1_568.0;

#[wasm_bindgen]
extern "C" {
    // A worker and a page both have it, on globals of different types.
    #[wasm_bindgen(catch, js_name = createImageBitmap)]
    async fn create_image_bitmap(blob: &Blob) -> Result<JsValue, JsValue>;
}

fn failed(reason: impl std::fmt::Display) -> PageError {
    PageError::Failed(format!("No screenshot could be taken ({reason}). Read the page as text instead."))
}

pub async fn take(run: &Run, tab: TabId, sketch: &Sketch) -> Result<llm::Image, PageError> {
    run.unless_blocked(tab, transport::tell(tab, FrameId::TOP, Presence::Unseen)).await?;
    let captured = match sketch.whole_page {
        true => run.unless_blocked(tab, capture_page(tab, sketch.size)).await,
        false => run.unless_blocked(tab, capture(run, tab)).await,
    };
    let shown = run.unless_blocked(tab, transport::tell(tab, FrameId::TOP, transport::banner())).await;
    // Where a dialog is in the way, the next request brings the banner back.
    run.state(|state| state.tab(tab).into_iter().for_each(|tab| tab.has_banner &= shown.is_ok()));
    shown?;
    let png = STANDARD.decode(captured??).map_err(failed)?;
    let bytes = draw(&png, sketch).await.map_err(|thrown| failed(webext::Error::from(thrown)))?;
    Ok(llm::Image { media_type: "image/png".to_owned(), bytes })
}

/// A PNG in base64.
async fn capture(run: &Run, tab: TabId) -> Result<String, PageError> {
    let refusal = match webext::tabs::capture(&open_tab(tab).await?).await {
        // Chrome pictures whichever tab is in front, and the user may have just switched.
        Ok(url) if !webext::debugger::exists() || open_tab(tab).await?.active => {
            return Ok(url.split_once(',').unwrap_or_default().1.to_owned());
        }
        Ok(_) => "the tab is not in front".to_owned(),
        Err(error) => error.0,
    };
    run.begin(tab, Touch::Operate).await?;
    let reply = webext::debugger::command(tab, "Page.captureScreenshot", json!({ "format": "png" })).await;
    reply.ok().and_then(|reply| reply["data"].as_str().map(str::to_owned)).ok_or_else(|| failed(refusal))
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

/// Drawing it anew also drops what a photo carries besides, such as where it was taken.
pub async fn shrink(image: llm::Image) -> Result<llm::Image, JsValue> {
    let bitmap = decode(&image.bytes).await?;
    let scale = (LONGEST_SIDE / f64::from(bitmap.width().max(bitmap.height()))).min(1.0);
    let side = |pixels: u32| (f64::from(pixels) * scale).round().max(1.0) as i32;
    let (canvas, _) = canvas_of(&bitmap, Point(side(bitmap.width()), side(bitmap.height())))?;
    let options = web_sys::ImageEncodeOptions::new();
    options.set_type("image/jpeg");
    options.set_quality(0.9);
    Ok(llm::Image {
        media_type: "image/jpeg".to_owned(),
        bytes: bytes(canvas.convert_to_blob_with_options(&options)?).await?,
    })
}

async fn decode(image: &[u8]) -> Result<ImageBitmap, JsValue> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(image)))?;
    Ok(create_image_bitmap(&blob).await?.unchecked_into())
}

/// The bitmap on white, in another size.
fn canvas_of(bitmap: &ImageBitmap, Point(width, height): Point) -> Result<(OffscreenCanvas, Pen), JsValue> {
    let canvas = OffscreenCanvas::new(width.unsigned_abs(), height.unsigned_abs())?;
    let pen: Pen = canvas.get_context("2d")?.ok_or("no canvas")?.unchecked_into();
    js_sys::Reflect::set(&pen, &"imageSmoothingQuality".into(), &"high".into())?;
    pen.set_fill_style_str("#fff");
    pen.fill_rect(0.0, 0.0, width.into(), height.into());
    pen.draw_image_with_image_bitmap_and_dw_and_dh(bitmap, 0.0, 0.0, width.into(), height.into())?;
    bitmap.close();
    Ok((canvas, pen))
}

async fn bytes(encoding: js_sys::Promise) -> Result<Vec<u8>, JsValue> {
    let encoded: Blob = JsFuture::from(encoding).await?.unchecked_into();
    Ok(Uint8Array::new(&JsFuture::from(encoded.array_buffer()).await?).to_vec())
}

async fn draw(png: &[u8], sketch: &Sketch) -> Result<Vec<u8>, JsValue> {
    let (canvas, pen) = canvas_of(&decode(png).await?, sketch.size)?;

    pen.set_fill_style_str(COVER);
    for [x, y, width, height] in sketch.covers.iter().map(sides) {
        pen.fill_rect(x, y, width, height);
    }
    pen.set_font("bold 11px sans-serif");
    pen.set_stroke_style_str(MARK);
    for (label, area) in &sketch.marks {
        let [x, y, width, height] = sides(area);
        pen.stroke_rect(x - 0.5, y - 0.5, width + 1.0, height + 1.0);
        let (left, top) = ((x - 1.0).max(0.0), (y - LABEL_HEIGHT).max(0.0));
        pen.set_fill_style_str(MARK);
        pen.fill_rect(left, top, label.len() as f64 * DIGIT_WIDTH + 5.0, LABEL_HEIGHT);
        pen.set_fill_style_str("#fff");
        pen.fill_text(label, left + 2.0, top + LABEL_HEIGHT - 3.0)?;
    }

    bytes(canvas.convert_to_blob()?).await
}

fn sides(area: &Area) -> [f64; 4] {
    [area.x, area.y, area.width, area.height].map(f64::from)
}
