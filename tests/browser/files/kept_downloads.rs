//! What a page has the browser download is read from a copy, judged by the server's log and by the saved file.

use super::*;

/// Text that is no UTF-8, with line ends that a careless copy would change.
fn content(name: &str) -> Vec<u8> {
    [b"Name,Town\r\n", name.as_bytes(), b",Z\xfcrich\r\n"].concat()
}

fn attachment(name: &str) -> Response {
    file_response("text/csv", content(name)).header("content-disposition", &format!("attachment; filename={name}.csv"))
}

fn request_count(site: &Site, name: &str) -> usize {
    site.requests().iter().filter(|request| request.path == format!("/{name}")).count()
}

/// Clicks the control of this name, and gives the answer to reading its download.
async fn click_and_read(model: &mut ManualModel, name: &str) -> Result<String> {
    let clicked = model.ok("click_ax", json!({ "ref": name })).await?;
    assert!(clicked.contains("Download started"), "{name}: {clicked}");
    Ok(model.call("read_downloaded_file", json!({ "file": "latest" })).await?.text)
}

async fn what_a_server_sends_is_asked_for_once(t: &mut Test) -> Result<()> {
    let store = Site::start()?;
    for name in ["attached", "posted", "framed", "tabbed", "opened", "secretive", "landed", "reported"] {
        behind_sign_in(&t.site, &format!("/{name}"), attachment(name));
    }
    let sized = file_response("text/plain", content("sized"));
    t.site.serve("/sized", sized.header("content-length", &content("sized").len().to_string()));
    t.site.serve("/streamed", file_response("text/plain", &content("streamed")[..9]).then(&content("streamed")[9..]));
    t.site.serve("/unshowable.csv", file_response("application/octet-stream", content("unshowable")));
    behind_sign_in(&t.site, "/unstored", attachment("unstored").header("cache-control", "no-store"));
    t.site.serve("/typed", attachment("typed").header("x-content-type-options", "nosniff"));
    t.site.serve("/moved", Response::redirect("/landed"));
    t.site.serve("/stored", Response::redirect(&store.serve("/elsewhere", attachment("elsewhere"))));
    t.site.serve(
        "/page.js",
        Response::script(
            "opened.onclick = () => open('/opened');
             framed.onclick = () => document.body.append(Object.assign(document.createElement('iframe'), { src: '/framed' }))",
        ),
    );
    t.site.set_csp("default-src 'self'");
    let html = "<a href=/attached>attached</a> <form method=post action=/posted><button>posted</button></form>
        <a href=/unshowable.csv>unshowable</a> <button id=framed>framed</button> <a href=/stored>elsewhere</a>
        <a href=/unstored>unstored</a> <a href=/typed>typed</a>
        <a href=/sized download=sized.csv>sized</a> <a href=/streamed download=streamed.csv>streamed</a>
        <a href=/moved download>landed</a> <a href=/tabbed target=_blank>tabbed</a> <button id=opened>opened</button>
        <a href=/secretive target=_blank rel=noreferrer>secretive</a> <script src=/page.js></script>
        <form method=post action=/reported target=_blank><input name=submit value=été><button name=as value=csv>reported</button></form>";
    let mut model = t.drive(&sign_in(t, &t.site, html).await?, Mode::Act).await?;
    let tab_count = t.session.tabs().await?.len();
    let in_own_tab = ["attached", "posted", "unshowable", "framed", "elsewhere", "unstored", "typed"];
    for name in in_own_tab.into_iter().chain(["sized", "streamed", "landed", "tabbed", "opened", "secretive"]) {
        let read = click_and_read(&mut model, name).await?;
        let is_fetched_again = t.browser == Browser::Firefox && ["elsewhere", "unstored", "typed"].contains(&name);
        assert_eq!(read.contains("fetched again"), is_fetched_again, "{read}");
        assert_contains_all(&read, &[name, "Zürich"]);
        assert_eq!(t.take_download(&format!("{name}.csv")).await?, content(name));
        let count = request_count(&t.site, name) + request_count(&t.site, &format!("{name}.csv"));
        assert_eq!(count + request_count(&store, name), 1 + usize::from(is_fetched_again), "{name}");
    }
    // Firefox leaves that click to the user.
    if t.browser == Browser::Chrome {
        assert_contains_all(&click_and_read(&mut model, "reported").await?, &["reported", "Zürich"]);
        assert_eq!(t.take_download("reported.csv").await?, content("reported"));
        let bodies: Vec<_> = t.site.posts().into_iter().map(|post| post.body).collect();
        assert_eq!(bodies, ["", "submit=%C3%A9t%C3%A9&as=csv"]);
    }
    assert_eq!(t.session.tabs().await?.len(), tab_count);
    assert_contains(&model.ok("list_downloads", json!({})).await?, &format!("from {}", store.origin()));
    let referrer = async |path| anyhow::Ok(t.site.wait_for(path).await?.header("referer").map(str::to_owned));
    assert!(referrer("/sized").await?.is_some_and(|it| it.starts_with(&t.site.url("/"))));
    if t.browser == Browser::Chrome {
        assert_eq!((referrer("/tabbed").await?, referrer("/secretive").await?), (Some(t.site.url("/home")), None));
    }
    Ok(())
}

async fn a_forms_file_is_read_and_its_page_stays(t: &mut Test) -> Result<()> {
    for name in ["export", "framed", "made", "noted"] {
        t.site.serve(&format!("/{name}"), attachment(name).header("cache-control", "no-store"));
    }
    t.site.serve("/make", Response::redirect("/made"));
    let html = "<form method=post action=/export><input name=year aria-label=Year><button>export</button>
        <select name=as aria-label=As><option>xml<option>csv</select> <input type=checkbox name=all checked aria-label=All>
        <button formaction=/make>made</button> <button formaction=/form>same</button> <button formaction=/framed formtarget=sink>framed</button></form>
        <iframe name=sink hidden></iframe>
        <form method=post action=/noted><button>noted</button></form><textarea aria-label=Note></textarea>";
    // A page that is never stored is loaded anew when it is gone back to.
    for caching in ["no-cache", "no-store"] {
        let url = t.site.handle("/form", move |request| match &*request.method {
            "GET" => Response::html(html).header("cache-control", caching),
            _ => attachment("same"),
        });
        let (tab, before) = (t.open(&url).await?, t.site.posts().len());
        let mut model = t.drive(&tab, Mode::Act).await?;
        for (field, value) in [("Year", "2030"), ("As", "csv"), ("All", "false")] {
            model.ok("set_field", json!({ "ref": field, "value": value })).await?;
        }
        for name in ["export", "same", "export", "made", "framed"] {
            assert_contains_all(&click_and_read(&mut model, name).await?, &[name, "Zürich"]);
            assert_eq!(t.take_download(&format!("{name}.csv")).await?, content(name));
            assert_eq!(tab.eval("return location.pathname").await?, "/form");
        }
        let bodies: Vec<_> = t.site.posts().into_iter().skip(before).map(|post| post.body).collect();
        assert_eq!(bodies, ["year=2030&as=csv"; 5], "{caching}");
        // No copy is worth a text that was typed.
        model.ok("set_field", json!({ "ref": "Note", "value": "A long story" })).await?;
        let read = click_and_read(&mut model, "noted").await?;
        assert_contains(&read, if t.browser == Browser::Firefox { "no copy of it" } else { "Zürich" });
        assert_eq!(t.take_download("noted.csv").await?, content("noted"));
        assert_eq!(tab.eval("return document.querySelector('textarea').value").await?, "A long story");
        model.finish().await?;
    }
    assert_eq!(request_count(&t.site, "made"), 2);
    Ok(())
}

/// "Name,Town\nAda,Paris\n", packed by gzip.
const PACKED: &[u8] = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xf3\x4b\xcc\x4d\xd5\x09\xc9\x2f\xcf\xe3\x72\x4c\
    \x49\xd4\x09\x48\x2c\xca\x2c\xe6\x02\x00\xb6\x1b\xea\x28\x14\x00\x00\x00";

async fn a_plain_links_file_is_saved_and_uploaded_unchanged(t: &mut Test) -> Result<()> {
    let sent = |media_type, bytes: &[u8], name: &str| {
        let response = file_response(media_type, bytes.to_vec());
        response.header("content-disposition", &format!("attachment{name}")).header("cache-control", "max-age=600")
    };
    let (binary, markup): (Vec<u8>, &[u8]) = ((0..=255).cycle().take(70_000).collect(), b"<html><table></table>\n");
    t.site.serve("/binary", sent("application/octet-stream", &binary, "; filename*=UTF-8''%E5%8F%91%E7%A5%A8.bin"));
    t.site.serve("/empty", sent("text/csv", b"", "; filename=empty.csv"));
    t.site.serve("/packed", sent("text/csv", PACKED, "; filename=packed.csv").header("content-encoding", "gzip"));
    t.site.serve("/markup", sent("application/vnd.ms-excel", markup, "; filename=markup.xls"));
    t.site.serve("/nameless", sent("text/csv", b"a,b\n", ""));
    t.site.serve("/mail/3/delete", sent("text/csv", b"a,b\n", "; filename=gone.csv"));
    let latch = Latch::default();
    t.site.serve("/cut", attachment("cut").then(vec![b'x'; 5000]).then_hold(&latch).then_abort());
    let files = [
        ("binary", "发票.bin", &binary[..]),
        ("empty", "empty.csv", b""),
        ("packed", "packed.csv", b"Name,Town\nAda,Paris\n"),
        ("markup", "markup.xls", markup),
        ("nameless", "nameless.csv", b"a,b\n"),
        ("mail/3/delete", "gone.csv", b"a,b\n"),
    ];
    let links = files.map(|(path, name, _)| format!("<a href=/{path}>Get {name}</a> ")).concat();
    let input = "<input type=file aria-label=Given onchange='files[0].bytes().then(it => window.given = it.join())'>";
    let tab = t.page(format!("{links}<a href=/cut>cut</a> <a href=/unstored>unstored</a>{input}")).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    let is_given = |bytes: &[u8]| format!("window.given === {bytes:?}.join()");
    for (path, name, bytes) in files {
        model.ok("click_ax", json!({ "ref": format!("Get {name}") })).await?;
        assert!(t.take_download(name).await? == bytes, "{name}");
        model.ok("upload_file", json!({ "ref": "Given", "file": name })).await?;
        tab.wait_for(&is_given(bytes)).await?;
        assert_eq!(request_count(&t.site, path), 1, "{name}");
    }
    // Where Firefox gives no copy, the upload still works.
    t.site.serve("/unstored", attachment("unstored").header("cache-control", "no-store"));
    model.ok("click_ax", json!({ "ref": "unstored" })).await?;
    t.take_download("unstored.csv").await?;
    let uploaded = model.ok("upload_file", json!({ "ref": "Given", "file": "latest" })).await?;
    assert_eq!(uploaded.contains("fetched again"), t.browser == Browser::Firefox, "{uploaded}");
    tab.wait_for(&is_given(&content("unstored"))).await?;
    // What is left in Firefox's cache does not answer the next download.
    if t.browser == Browser::Firefox {
        t.site.serve("/nameless", sent("text/csv", b"c,d\nnewer,1\n", ""));
        assert_contains(&click_and_read(&mut model, "Get nameless.csv").await?, "newer");
        t.take_download(".csv").await?;
    }

    model.ok("click_ax", json!({ "ref": "cut" })).await?;
    latch.open();
    assert_contains(
        &failed_call(&mut model, "read_downloaded_file", json!({ "file": "cut.csv" })).await?,
        "not arrive whole",
    );
    Ok(())
}

const SAVERS: &str = "const text = name => `Name,Town\\r\\n${name},Zürich`;
    function save(href, name, view = window) {
        Object.assign(view.document.createElement('a'), { href, download: name + '.csv' }).click();
        view.URL.revokeObjectURL(href);
    }
    const early = URL.createObjectURL(new Blob([text('earlier')]));
    const access = import('/npm/browser-fs-access/dist/index.modern.js');
    const savers = {
        revoked: name => save(URL.createObjectURL(new Blob([text(name)])), name),
        earlier: name => save(early, name),
        framed: name => save(frames[0].URL.createObjectURL(new Blob([text(name)])), name, frames[0]),
        inline: name => save('data:text/csv;charset=utf-8,' + encodeURIComponent(text(name) + '\\nx,y'.repeat(9000)), name),
        filesaver: name => saveAs(new Blob([text(name)]), name + '.csv'),
        sheetjs: name => XLSX.writeFile(XLSX.read(text(name), { type: 'string' }), name + '.xlsx'),
        aggrid: name => grid.exportDataAsCsv({ fileName: name + '.csv' }),
        picked: async name => (await access)
            .fileSave(new Blob([text(name)], { type: 'text/csv' }), { fileName: name + '.csv', extensions: ['.csv'] }),
        leaving: name => (savers.revoked(name), setTimeout(() => location = '/thanks', 200)),
    };
    const grid = agGrid.createGrid(document.querySelector('div'),
        { columnDefs: [{ field: 'name' }, { field: 'town' }], rowData: [{ name: 'aggrid', town: 'Zürich' }] });
    for (const [name, saver] of Object.entries(savers)) {
        document.body.prepend(Object.assign(document.createElement('button'), { textContent: 'Get ' + name, onclick: () => saver(name) }));
    }";

async fn what_a_page_makes_is_read_though_it_is_revoked(t: &mut Test) -> Result<()> {
    t.site.mount_npm(&["file-saver@2.0.5", "xlsx@0.18.5", "ag-grid-community@32.3.9", FS_ACCESS])?;
    t.site.serve("/savers.js", Response::script(SAVERS));
    t.site.page("/thanks", "<p>Thanks");
    t.site.set_csp("default-src 'none'; script-src 'self' 'unsafe-eval'; style-src 'unsafe-inline'; frame-src blob:");
    let scripts = [
        "npm/file-saver/dist/FileSaver.min.js",
        "npm/xlsx/dist/xlsx.mini.min.js",
        "npm/ag-grid-community/dist/ag-grid-community.min.js",
        "savers.js",
    ];
    let scripts = scripts.map(|path| format!("<script charset=utf-8 src=/{path}></script>")).concat();
    let mut model = t.drive(&t.page(format!("<iframe></iframe><div hidden></div>{scripts}")).await?, Mode::Act).await?;
    for name in ["revoked", "earlier", "framed", "inline", "filesaver", "sheetjs", "aggrid", "picked", "leaving"] {
        assert_contains_all(&click_and_read(&mut model, &format!("Get {name}")).await?, &[name, "Zürich"]);
        let saved = t.take_download(&format!("{name}.{}", if name == "sheetjs" { "xlsx" } else { "csv" })).await?;
        let listed = model.ok("list_downloads", json!({})).await?;
        assert!(listed.ends_with(&format!("{} bytes, from {}", saved.len(), t.site.origin())), "{listed}");
    }
    Ok(())
}

async fn a_copy_is_whole_or_refused(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.ask_before_acting = false).await?;
    let (latch, huge) = (Latch::default(), vec![b'x'; (100 << 20) + 1]);
    let large = file_response("text/plain", huge.clone()).header("content-length", &huge.len().to_string());
    t.site.serve("/large", large);
    t.site.serve("/endless", file_response("text/plain", huge.clone()).then("!"));
    t.site.set_csp("default-src 'none'");
    t.site.serve("/slow", attachment("slow").then_hold(&latch).then("Ada,Paris"));
    t.site.serve("/broken", attachment("broken").then(vec![b'x'; 5000]).then_hold(&latch).then_abort());
    let link = if t.browser == Browser::Firefox { "download" } else { "" };
    let html = format!(
        "<a href=/large download=large.txt>large</a> <a href=/slow {link}>slow</a> <a href=/broken download>broken</a>
         <a href=/endless download=endless.txt>endless</a>"
    );
    let tab = t.page(html).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    assert_contains(&click_and_read(&mut model, "large").await?, "larger than 100 MB");
    assert!(t.take_download("large.txt").await? == huge && request_count(&t.site, "large") == 1);
    if tests::slow() {
        model.ok("click_ax", json!({ "ref": "endless" })).await?;
        assert_eq!(t.take_download("endless.txt").await?.len(), huge.len() + 1);
        assert!(t.browser == Browser::Chrome || request_count(&t.site, "endless") == 1);
        model.ok("wait_for_stable", json!({})).await?;
        let refusal = failed_call(&mut model, "read_downloaded_file", json!({ "file": "endless.txt" })).await?;
        assert_contains(&refusal, "larger than 100 MB");
    }

    model.ok("click_ax", json!({ "ref": "slow" })).await?;
    model.finish().await?;
    latch.open();
    assert_eq!(t.take_download("slow.csv").await?, [content("slow"), "Ada,Paris".into()].concat());
    // Each try is a run of its own, as a run that repeats one call is stopped.
    wait::until("the copy", async || {
        let mut model = t.drive(&tab, Mode::Act).await?;
        let read = model.call("read_downloaded_file", json!({ "file": "slow.csv" })).await?;
        model.finish().await?;
        Ok(read.text.contains("Paris").then_some(()))
    })
    .await?;
    assert_eq!(request_count(&t.site, "slow"), 1);

    let mut model = t.drive(&tab, Mode::Act).await?;
    let clicked = model.ok("click_ax", json!({ "ref": "broken" })).await?;
    let read = model.call("read_downloaded_file", json!({ "file": "broken.csv" })).await?;
    assert_eq!(read.status, ToolStatus::Error, "{clicked} {read:?}");
    let whole = t.session.api("downloads.search", json!([{ "query": ["broken"], "state": "complete" }])).await?;
    assert_eq!(whole, json!([]));
    Ok(())
}

async fn what_the_user_downloads_meanwhile_is_not_kept(t: &mut Test) -> Result<()> {
    let own =
        "<a id=save download=own.txt>Save</a><script>save.href = URL.createObjectURL(new Blob(['PIN 4471']))</script>";
    let own = t.open(&t.site.page("/own", own)).await?;
    let mut model = t.drive(&t.page("<button>Go</button>").await?, Mode::Act).await?;
    model.ok("click_ax", json!({ "ref": "Go" })).await?;
    own.eval("save.click()").await?;
    t.take_download("own.txt").await?;
    model.ok("click_ax", json!({ "ref": "Go" })).await?;
    assert!(!failed_call(&mut model, "read_downloaded_file", json!({ "file": "latest" })).await?.contains("4471"));
    Ok(())
}

async fn a_download_link_is_still_behind_the_gate(t: &mut Test) -> Result<()> {
    t.site.serve("/mail/3/delete", attachment("gone"));
    let html = "<button onclick=\"Object.assign(document.createElement('a'), { href: '/mail/3/delete', download: '' }).click()\">Go</button>";
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    model.ok("press_keys", json!({ "keys": "Tab" })).await?;
    model.decision = Decision::Deny;
    let denied = model.call("click_ax", json!({ "ref": "Go" })).await?;
    assert_contains(&denied.text, "did not allow a request");
    assert!(!denied.text.contains("Download started"), "{}", denied.text);
    assert_eq!(request_count(&t.site, "mail/3/delete"), 0);
    model.finish().await?;

    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    assert_contains(&click_and_read(&mut model, "Go").await?, "Zürich");
    assert_eq!(t.take_download("gone.csv").await?, content("gone"));
    assert_eq!(request_count(&t.site, "mail/3/delete"), 1);
    Ok(())
}

in_both!(
    a_download_link_is_still_behind_the_gate,
    what_a_server_sends_is_asked_for_once,
    a_forms_file_is_read_and_its_page_stays,
    a_plain_links_file_is_saved_and_uploaded_unchanged,
    what_a_page_makes_is_read_though_it_is_revoked,
    a_copy_is_whole_or_refused,
    what_the_user_downloads_meanwhile_is_not_kept,
);
