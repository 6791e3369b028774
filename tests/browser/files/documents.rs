//! PDFs in the browser's viewer, scans, local files, and the worker that runs the parsers.

use super::*;
use base64::prelude::*;
use protocol::model::Tier;
use tests::ExtensionCopy;

async fn the_pdf_in_the_viewer_is_read_and_searched(t: &mut Test) -> Result<()> {
    let report = pdf::of_text(&["Annual report", "Moorings\nThe fee rises to 95\nfrom May", "The end"]);
    let url = behind_sign_in(&t.site, "/report", file_response("application/pdf", report));
    let tab = sign_in(t, &t.site, "<a href=/report>Report</a>").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    assert_contains(&failed_call(&mut model, "read_pdf", json!({})).await?, "no PDF");
    assert_contains(&model.ok("research_url", json!({ "url": url })).await?, "The fee rises");
    assert_contains(&model.ok("click_ax", json!({ "ref": "Report" })).await?, "PDF");
    model.finish().await?;

    t.configure(|settings| settings.models[0].tier = Some(Tier::Compact)).await?;
    let mut model = t.drive(&tab, Mode::Ask).await?;
    assert_contains(&model.request.last(), "A PDF of 3 pages");
    assert_contains(&model.ok("read_page", json!({})).await?, "[PDF page 3]\nThe end");
    let found = model.ok("find", json!({ "text": "FEE" })).await?;
    assert!(found.contains("[PDF page 2]") && found.contains("rises to 95") && !found.contains("Annual"), "{found}");
    let some = model.ok("read_pdf", json!({ "pages": "2-" })).await?;
    assert!(some.contains("Moorings") && some.contains("The end") && !some.contains("Annual"), "{some}");
    assert_contains(&failed_call(&mut model, "read_pdf", json!({ "pages": 9 })).await?, "from 1 to 3");
    Ok(())
}

async fn a_scan_goes_to_a_model_that_sees_and_is_named_to_one_that_does_not(t: &mut Test) -> Result<()> {
    let draw = "const canvas = Object.assign(document.createElement('canvas'), { width: 400, height: 300 });
        canvas.getContext('2d').fillRect(9, 9, 99, 99);
        return canvas.toDataURL('image/jpeg').split(',')[1];";
    let tab = t.page("<p>A page with a few words on it, and <a href=/scan.pdf>a scan</a>").await?;
    let jpeg = BASE64_STANDARD.decode(tab.eval(draw).await?.as_str().unwrap())?;
    t.site.serve("/scan.pdf", file_response("application/pdf", pdf::write(vec![pdf::Page::Scan(jpeg)], "")));
    for sees in [false, true] {
        t.configure(|settings| (settings.models[0].vision, settings.screenshot_fallback) = (Some(sees), false)).await?;
        let mut model = t.drive(&tab, Mode::Ask).await?;
        let text = model.ok("read_pdf", json!({ "url": "/scan.pdf" })).await?;
        assert_eq!(
            (text.contains("takes a vision model"), model.request.images().len()),
            (!sees, usize::from(sees)),
            "{text}"
        );
        model.finish().await?;
    }
    Ok(())
}

/// No file is known that breaks a parser, so this edits a copy of the extension: its parser traps on `/trap`, and never
/// returns from `/spin`.
async fn a_parser_that_breaks_or_runs_on_takes_nothing_with_it(t: &mut Test) -> Result<()> {
    let copy = ExtensionCopy::with(t.browser, "")?;
    let edit = |name: &str, from: &str, to: &str| {
        let path = copy.dir().join("pkg").join(name);
        let text = std::fs::read_to_string(&path)?;
        assert!(text.contains(from), "{name}");
        std::fs::write(path, text.replace(from, to))
    };
    let faults = "if (request.includes('trap')) throw new WebAssembly.RuntimeError('unreachable'); while (request.includes('spin'));";
    edit("documents.js", "function handle(request, bytes) {", &format!("function handle(request, bytes) {{ {faults}"))?;
    edit("page-tasks.js", "PARSE_TIMEOUT_S = 30", "PARSE_TIMEOUT_S = 8")?;
    let t = Test::start(t.browser, &copy.launch()).await?;
    ["/trap", "/spin", "/fine"].iter().for_each(|path| _ = t.site.serve(path, Response::text("Some words")));
    let mut model = t.drive(&t.page("<p>Page").await?, Mode::Ask).await?;
    if t.browser == Browser::Chrome {
        let offscreen =
            t.session.api("runtime.getContexts", json!([{ "contextTypes": ["OFFSCREEN_DOCUMENT"] }])).await?;
        assert_eq!(offscreen, json!([]), "the parsers were started before they were needed");
    }
    assert_contains(&failed_call(&mut model, "fetch_url", json!({ "url": "/trap" })).await?, "broke the reader");
    assert_contains(&failed_call(&mut model, "fetch_url", json!({ "url": "/spin" })).await?, "more than 8 seconds");
    assert_contains(&model.ok("fetch_url", json!({ "url": "/fine" })).await?, "Some words");
    Ok(())
}

async fn a_tab_with_a_local_file_offers_to_attach_it(t: &mut Test) -> Result<()> {
    let dir = tempfile::tempdir()?;
    let path = dir.path().join("notes.txt");
    std::fs::write(&path, "Private notes")?;
    let tab = t.page("<p>Page").await?;
    tab.focus().await?.goto(url::Url::from_file_path(&path).unwrap().as_str()).await?;
    let panel = t.panel().await?;
    panel.wait_for_text("Attach the file").await?;
    t.save_screenshot("panel-local-file", &panel.screenshot().await?)?;
    let model = t.drive(&tab, Mode::Ask).await?;
    assert!(model.request.last().contains("once they attach it") && !model.request.text().contains("Private"));
    panel.wait_for_text("Attach it to your message.").await
}

in_both!(
    the_pdf_in_the_viewer_is_read_and_searched,
    a_scan_goes_to_a_model_that_sees_and_is_named_to_one_that_does_not,
    a_parser_that_breaks_or_runs_on_takes_nothing_with_it,
    a_tab_with_a_local_file_offers_to_attach_it,
);
