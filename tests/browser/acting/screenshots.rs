//! Screenshots show the run's tab, and their pixels can be clicked.

use super::*;
use base64::Engine;

async fn with_vision(t: &Test) -> Result<()> {
    t.configure(|settings| {
        settings.screenshot_fallback = false;
        settings.models.iter_mut().for_each(|model| model.vision = Some(true));
    })
    .await
}

/// Takes a screenshot, and finds the middle of each colour in the image that the model was sent.
async fn find_colours(t: &Test, p: &mut ManualModel, colours: &[[u8; 3]]) -> Result<Value> {
    p.ok("screenshot", json!({})).await?;
    let image = p.request.images().pop().context("no image was sent")?;
    t.save_screenshot("marked", &base64::engine::general_purpose::STANDARD.decode(image)?)?;
    let script = format!(
        "const image = await createImageBitmap(new Blob([Uint8Array.from(atob('{image}'), c => c.charCodeAt(0))]));
         const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
         pen.drawImage(image, 0, 0);
         const {{ data, width }} = pen.getImageData(0, 0, image.width, image.height);
         return {{ width, middles: {colours:?}.map(colour => {{
           let [x, y, count] = [0, 0, 0];
           for (let at = 0; at < data.length / 4; at++)
             if (colour.every((part, index) => Math.abs(data[at * 4 + index] - part) < 12))
               [x, y, count] = [x + at % width, y + Math.floor(at / width), count + 1];
           return count > 20 ? {{ x: Math.round(x / count), y: Math.round(y / count) }} : null;
         }}) }}"
    );
    t.session.eval_in_extension(&script).await
}

async fn a_point_seen_in_a_screenshot_is_hit_under_zoom_and_scaling(t: &mut Test) -> Result<()> {
    with_vision(t).await?;
    let html = "<script>var log = []</script><p style='height: 3000px'></p>
        <canvas id=canvas width=200 height=200 style='position: fixed; right: 0; bottom: 0'></canvas><script>
        Object.assign(canvas.getContext('2d'), { fillStyle: '#00f' }).fillRect(150, 150, 20, 20);
        canvas.onclick = event => log.push([event.offsetX, event.offsetY].every(at => Math.abs(at - 160) < 4));
        scrollTo(0, 500)</script>";
    let tab = t.page(html).await?;
    t.session.api("tabs.setZoom", json!([tab.id, 0.8])).await?;
    tab.wait_for("Math.abs(devicePixelRatio - 1) < 0.02").await?;
    let mut p = t.drive(&tab, Mode::Act).await?;
    for in_front in [true, false] {
        if !in_front {
            t.open(&t.site.page("/front", "<body style='background: #00f'>")).await?;
        }
        let seen = find_colours(t, &mut p, &[[0, 0, 255]]).await?;
        assert!(seen["width"].as_u64() <= Some(1280));
        p.ok("click", seen["middles"][0].clone()).await?;
        assert_eq!(tab.info().await?["active"], in_front);
    }
    assert_eq!(log(&tab).await?, json!([true, true]));
    Ok(())
}

async fn controls_are_marked_and_other_sites_are_covered_until_allowed(t: &mut Test) -> Result<()> {
    const GREEN: [u8; 3] = [0, 255, 0];
    const MARK: [u8; 3] = [194, 24, 91];
    const BANNER: [u8; 3] = [18, 52, 59];
    with_vision(t).await?;
    let other = Site::start()?;
    let framed = other.page("/framed", "<body style='background: #0f0'><button>Inner</button>");
    let (_, mut p) =
        start(t, &format!("<button>Outer</button><br><br><iframe title=Other src={framed}></iframe>")).await?;
    let seen = find_colours(t, &mut p, &[GREEN, MARK, BANNER]).await?;
    assert_eq!([0, 1, 2].map(|index| !seen["middles"][index].is_null()), [false, true, false], "{seen}");
    p.ok("iframe_read", json!({ "frame": "Other" })).await?;
    assert!(!find_colours(t, &mut p, &[GREEN]).await?["middles"][0].is_null());
    Ok(())
}

/// The page's words are blue, so a label that hid any would leave fewer blue pixels than the page has.
async fn numbers_hide_no_words_of_a_dense_form_or_a_toolbar(t: &mut Test) -> Result<()> {
    with_vision(t).await?;
    let tools: String = "BIUS123<>=#@".chars().map(|sign| format!("<button>&#{};</button>", sign as u32)).collect();
    let field = |name| format!("<label>{name}<input value='Some {name}'></label>");
    let fields = ["Name", "Street", "City", "Code", "Phone", "Email"].map(field).concat();
    let html = format!(
        "<style>* {{ color: #00f; font: 13px sans-serif }} body {{ margin: 6px }} button {{ width: 26px; height: 26px }}
           form {{ display: grid; grid: auto / 200px 200px; gap: 2px 6px; margin-top: 16px }} form input {{ display: block; width: 190px }}</style>
         {tools}<form>{fields}</form><p><label><input type=checkbox>Send a copy</label><br><label><input type=checkbox>Keep it</label>
         <p>See the <a href=#>terms</a> and the <a href=#>prices</a> first."
    );
    let (tab, mut p) = start(t, &html).await?;
    p.ok("screenshot", json!({})).await?;
    let (base64, marked) = (base64::engine::general_purpose::STANDARD, p.request.images().pop().context("no image")?);
    t.save_screenshot("dense-marks", &base64.decode(marked)?)?;
    let plain = base64.encode(tab.screenshot().await?);
    let script = format!(
        "return Promise.all(['{plain}', '{marked}'].map(async png => {{
           const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), c => c.charCodeAt(0))]));
           const pen = new OffscreenCanvas(500, 300).getContext('2d');
           pen.drawImage(image, 0, 0);
           return pen.getImageData(0, 0, 500, 300).data.filter((blue, at, all) => at % 4 == 2 && blue - all[at - 2] > 128).length }}))"
    );
    let [plain, marked]: [u32; 2] = serde_json::from_value(t.session.eval_in_extension(&script).await?)?;
    assert!(plain > 1_000 && marked * 100 >= plain * 99, "{marked} of {plain} pixels of words are left");
    Ok(())
}

in_both!(numbers_hide_no_words_of_a_dense_form_or_a_toolbar);
in_both!(fresh(Launch { scale_factor: Some(1.25), ..Launch::default() }): a_point_seen_in_a_screenshot_is_hit_under_zoom_and_scaling);
in_both!(controls_are_marked_and_other_sites_are_covered_until_allowed);
