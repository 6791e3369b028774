//! What is saved from addresses and pages, judged by the files in the browser's folder.

use super::*;

const RESOURCES: &str = "<a id=made download=made.bin>Made here</a> <a href='data:text/csv;base64,YSxiCjEsMgo=' download=inline>Inline</a>
    <a href=/statement download>Statement</a> <img src=/small srcset='/small 100w, /large.jpg 900w' sizes=50px width=50 height=50>
    <script src=/make.js></script>";

async fn resources_of_each_kind_are_saved_and_a_clicked_download_can_be_read(t: &mut Test) -> Result<()> {
    t.site.serve(
        "/make.js",
        Response::script(
            "made.href = URL.createObjectURL(new Blob(['\\ufeff世界', Uint8Array.from({ length: 256 }, (_, n) => n)]))",
        ),
    );
    t.site.serve("/large.jpg", file_response("image/jpeg", "large"));
    let statement = file_response("text/csv", "Month,Balance\nMay,95\n")
        .header("content-disposition", "attachment; filename=statement.csv");
    behind_sign_in(&t.site, "/statement", statement);
    t.site.serve("/expired", Response::redirect("/login"));
    t.site.set_csp("default-src 'self'");
    let mut model = t.drive(&sign_in(t, &t.site, RESOURCES).await?, Mode::Act).await?;
    for (arguments, name, bytes) in [
        (json!({ "ref": "Made here" }), "made.bin", "\u{feff}世界".bytes().chain(0..=255).collect()),
        (json!({ "ref": "Inline" }), "inline.csv", b"a,b\n1,2\n".to_vec()),
        (json!({ "selector": "img" }), "large.jpg", b"large".to_vec()),
    ] {
        model.ok("download_resource_from_page", arguments).await?;
        assert_eq!(t.take_download(name).await?, bytes);
    }
    assert!(card_effects(&model).is_empty());
    let text =
        failed_call(&mut model, "download_files", json!({ "urls": ["/expired", "/large.jpg", "/missing"] })).await?;
    assert_contains_all(&text, &["may need to sign in", "Saved \"large", "answered 404"]);
    t.take_download(".jpg").await?;
    assert_eq!(card_effects(&model).len(), 1, "addresses that no page showed need the site's card");

    assert_contains(&model.ok("click_ax", json!({ "ref": "Statement" })).await?, "Download started");
    t.take_download("statement.csv").await?;
    assert_contains(&model.ok("list_downloads", json!({})).await?, "5: \"statement.csv\"");
    assert_contains(&model.ok("read_downloaded_file", json!({ "file": 5 })).await?, "May");
    let panel = t.panel().await?;
    panel.wait_for_text("In your downloads").await?;
    t.save_screenshot("panel-downloads", &panel.screenshot().await?).map(drop)
}

async fn the_open_posts_media_are_saved_at_their_largest(t: &mut Test) -> Result<()> {
    let cdn = Site::start()?;
    let playlist = |path: &str, lines: &str| {
        cdn.serve(path, Response::text(format!("#EXTM3U\n{lines}\n")).header("access-control-allow-origin", "*"))
    };
    let stream =
        |height, name| format!("#EXT-X-STREAM-INF:BANDWIDTH={height}000,RESOLUTION=9x{height}\n{name}/list.m3u8\n");
    let master = playlist("/master.m3u8", &[stream(360, "low"), stream(1080, "high"), stream(720, "mid")].concat());
    let segments = "#EXTINF:4,\none.ts\n#EXTINF:4,\ntwo.ts\n#EXT-X-ENDLIST";
    let [low, _] = ["/low/list.m3u8", "/high/list.m3u8"]
        .map(|path| playlist(path, &format!("#EXT-X-TARGETDURATION:4\n{segments}")));
    ["/high/one.ts", "/high/two.ts", "/photo-large.jpg"]
        .iter()
        .for_each(|path| _ = cdn.serve(path, file_response("image/jpeg", *path)));
    let post = format!(
        "<style>img, video {{ display: block; width: 300px; height: 200px }}</style>
         <article><img src=/avatar style='width: 40px'><img src=/small srcset='/small 300w, {} 2000w'><video></video></article>
         <article style='margin-top: 2000px'><img src=/next-post></article>
         <script>document.querySelector('video').src = URL.createObjectURL(new MediaSource());
           (async () => {{ for (const list of ['{master}', '{low}']) await (await fetch(list)).text(); document.title = 'Playing' }})()</script>",
        cdn.url("/photo-large.jpg")
    );
    let tab = t.page(post).await?;
    tab.wait_for("document.title === 'Playing'").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    assert_eq!(model.ok("download_social_media", json!({})).await?.lines().count(), 2);
    assert_eq!(t.take_download("photo-large.jpg").await?, b"/photo-large.jpg");
    assert_eq!(t.take_download("video.ts").await?, b"/high/one.ts/high/two.ts");
    assert_eq!(card_effects(&model), [[protocol::cards::Effect::Fetch]]);

    playlist("/high/list.m3u8", &format!("#EXT-X-TARGETDURATION:4\n#EXT-X-KEY:METHOD=AES-128,URI=\"key\"\n{segments}"));
    assert_contains(&failed_call(&mut model, "download_social_media", json!({})).await?, "DRM");
    t.take_download(".jpg").await?;
    assert_eq!(cdn.requests().iter().filter(|it| it.path.ends_with(".ts") || it.path.ends_with("key")).count(), 2);
    Ok(())
}

in_both!(
    resources_of_each_kind_are_saved_and_a_clicked_download_can_be_read,
    the_open_posts_media_are_saved_at_their_largest,
);
