//! PDFs in the browser's viewer, scans, attachments, and files that cannot be read.

use super::*;
use protocol::model::Tier;
use tests::ExtensionCopy;

async fn the_pdf_in_the_viewer_is_read_and_searched(t: &mut Test) -> Result<()> {
    let report = pdf::of_text(&["Annual report", "Moorings\nThe fee rises to 95\nfrom May", "The end"]);
    let url = behind_sign_in(&t.site, "/report", file("application/pdf", report));
    let tab = sign_in(t, &t.site, "<a href=/report>Report</a>").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    has(&failed(&mut model, "read_pdf", json!({})).await?, "no PDF");
    has(&model.ok("research_url", json!({ "url": url })).await?, "The fee rises");
    has(&model.ok("click_ax", json!({ "ref": "Report" })).await?, "PDF");
    model.finish().await?;

    t.configure(|settings| settings.models[0].tier = Some(Tier::Compact)).await?;
    let mut model = t.drive(&tab, Mode::Ask).await?;
    has(&model.request.last(), "A PDF of 3 pages");
    has(&model.ok("read_page", json!({})).await?, "[PDF page 3]\nThe end");
    let found = model.ok("find", json!({ "text": "FEE" })).await?;
    assert!(found.contains("[PDF page 2]") && found.contains("rises to 95") && !found.contains("Annual"), "{found}");
    let some = model.ok("read_pdf", json!({ "pages": "2-" })).await?;
    assert!(some.contains("Moorings") && some.contains("The end") && !some.contains("Annual"), "{some}");
    has(&failed(&mut model, "read_pdf", json!({ "pages": 9 })).await?, "from 1 to 3");
    Ok(())
}

async fn a_scan_goes_to_a_model_that_sees_and_is_named_to_one_that_does_not(t: &mut Test) -> Result<()> {
    let draw = "const canvas = Object.assign(document.createElement('canvas'), { width: 400, height: 300 });
        canvas.getContext('2d').fillRect(9, 9, 99, 99);
        return canvas.toDataURL('image/jpeg').split(',')[1];";
    let tab = t.page("<p>A page with a few words on it, and <a href=/scan.pdf>a scan</a>").await?;
    let jpeg = BASE64_STANDARD.decode(tab.eval(draw).await?.as_str().unwrap())?;
    t.site.serve("/scan.pdf", file("application/pdf", pdf::write(vec![pdf::Page::Scan(jpeg)], "")));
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

async fn attachments_are_read_on_the_smallest_tier_or_explained(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models[0].tier = Some(Tier::Compact)).await?;
    let (letter, locked) = (pdf::of_text(&["Dear member"]), pdf::encrypted());
    let files: [(_, _, &[u8]); 4] = [
        ("letter", "text/plain", &letter),
        ("fees.csv", "application/vnd.ms-excel", b"Nom;Prix\r\nZo\xe9 Fran\xe7oise;12,50\r\nH\xe9l\xe8ne;7,25\r\n"),
        ("locked.pdf", "application/pdf", &locked),
        ("torn.pdf", "application/pdf", &letter[..20]),
    ];
    let mut model = with_files(t, &t.page("<p>Page").await?, Mode::Act, &files).await?;
    ["Dear member", "Zoé Françoise", "is encrypted", "damaged"]
        .iter()
        .for_each(|part| has(&model.request.text(), part));
    assert!(model.request.tools().contains(&"upload_file"));
    has(&model.ok("read_downloaded_file", json!({ "file": "fees.csv" })).await?, "12.5");
    has(&failed(&mut model, "read_downloaded_file", json!({ "file": "/etc/hostname" })).await?, "1: \"letter\"");
    let notices =
        model.chat.events.iter().filter_map(|it| if let Body::Notice(it) = &it.body { Some(&*it.text) } else { None });
    let notices = notices.collect::<Vec<_>>().join("\n");
    ["“locked.pdf” is encrypted", "“torn.pdf” is damaged"].iter().for_each(|part| has(&notices, part));
    Ok(())
}

/// No file is known that breaks a parser, so the copy's module traps on one word and never returns on another.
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
    edit("errands.js", "PARSING_S = 30", "PARSING_S = 8")?;
    let t = Test::start(t.browser, &copy.launch()).await?;
    ["/trap", "/spin", "/fine"].iter().for_each(|path| _ = t.site.serve(path, Response::text("Some words")));
    let mut model = t.drive(&t.page("<p>Page").await?, Mode::Ask).await?;
    if t.browser == Browser::Chrome {
        let offscreen =
            t.session.api("runtime.getContexts", json!([{ "contextTypes": ["OFFSCREEN_DOCUMENT"] }])).await?;
        assert_eq!(offscreen, json!([]), "the parsers were started before they were needed");
    }
    has(&failed(&mut model, "fetch_url", json!({ "url": "/trap" })).await?, "broke the reader");
    has(&failed(&mut model, "fetch_url", json!({ "url": "/spin" })).await?, "more than 8 seconds");
    has(&model.ok("fetch_url", json!({ "url": "/fine" })).await?, "Some words");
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
    attachments_are_read_on_the_smallest_tier_or_explained,
    a_parser_that_breaks_or_runs_on_takes_nothing_with_it,
    a_tab_with_a_local_file_offers_to_attach_it,
);
