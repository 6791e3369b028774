//! A skill's tools: when they exist, what they send, and what is asked first.

use super::*;
use protocol::model::Tier;
use tests::scenarios::steps::host;
use tests::scenarios::tides::{get_tides, load_tides, tides};

async fn ask_mode_only_reads_and_asks_before_the_models_words_leave(t: &mut Test) -> Result<()> {
    let server = Site::start()?;
    add_skill(t, tides(&server, "/api")).await?;
    server.serve("/api", Response::text("High water 4.2"));
    t.model.script([load_tides(), get_tides("Brest"), get_tides("5521"), call("book_mooring", json!({})), say("No.")]);
    let run = t.ask(&t.page("<p>Your code is 5521").await?, "Tides at Brest?").await?;

    assert_eq!(run.statuses(), [ToolStatus::Ok, ToolStatus::Ok, ToolStatus::Denied, ToolStatus::Denied]);
    assert_eq!(
        approval_cards(&run),
        [("get_tides", Effect::Disclose, format!("GET {}", server.url("/api?port=5521")).as_str())]
    );
    assert_eq!(server.requests().iter().map(|it| it.field("port").unwrap()).collect::<Vec<_>>(), ["Brest"]);
    assert!(t.model.requests().iter().all(|request| !request.tools().contains(&"book_mooring")));
    Ok(())
}

async fn a_blocked_server_is_refused_and_a_redirect_carries_nothing_away(t: &mut Test) -> Result<()> {
    let (server, other) = (Site::start()?, Site::start()?);
    add_skill(t, tides(&server, "/api")).await?;
    server.serve("/api", Response::redirect(&other.url("/?port=Brest")));
    let tab = t.page("<p>Harbour").await?;
    t.model.script([load_tides(), get_tides("Brest"), say("No."), get_tides("Brest"), say("No.")]);
    assert!(t.act(&tab, "Tides?").await?.results()[1].text.contains("another site"));
    t.configure(|settings| (settings.blocked_sites, settings.ask_before_acting) = (vec![host(&server)], false)).await?;
    assert!(t.act(&tab, "Again").await?.results()[0].text.contains("is blocked"));
    assert_eq!((server.requests().len(), other.requests().len()), (1, 0));
    Ok(())
}

async fn a_redirect_of_the_users_own_words_is_followed_and_gains_no_cookies(t: &mut Test) -> Result<()> {
    let server = Site::start()?;
    add_skill(t, tides(&server, "/api")).await?;
    server.serve("/api", Response::redirect(&t.site.serve("/account", Response::text("Sign in"))));
    let tab = t.open(&t.site.serve("/", Response::html("<p>Harbour").header("set-cookie", "session=ada"))).await?;
    t.model.script([load_tides(), get_tides("Brest"), say("No.")]);
    t.act(&tab, "Tides at Brest?").await?.succeeded()?;
    assert_eq!(t.site.wait_for("/account").await?.header("cookie"), None);
    Ok(())
}

async fn the_shipped_tools_work_against_the_users_server(t: &mut Test) -> Result<()> {
    let server = Site::start()?;
    let lines: String = (0..1_500).map(|second| format!("{second}s: and the boat sails on\n")).collect();
    server.serve("/v1/youtube/transcript", Response::text(lines));
    server.serve("/v1/media/resolve", Response::json(json!({ "formats": ["720p"] })));
    let clip = Response::new("video/mp4").header("content-disposition", "attachment; filename=regatta.mp4");
    server.serve("/v1/media/download", clip.then(b"\0\0\0\x18ftypmp42".to_vec()));
    let tab = t.page("<p>Regatta").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    assert!(!model.request.text().contains("public-media"));
    assert_eq!(model.call("load_skill", json!({ "id": "public-media" })).await?.status, ToolStatus::Error);
    model.finish().await?;

    let ids = ["youtube-transcript", "public-media"];
    for id in ids {
        t.session.port().await?.request(SetSkill { id: id.into(), enabled: true, server: server.url("/v1") }).await?;
    }
    let (mut model, url) = (t.drive(&tab, Mode::Act).await?, t.site.url("/watch?v=1&t=2"));
    for id in ids {
        model.ok("load_skill", json!({ "id": id })).await?;
    }
    let first = model.ok("read_youtube_transcript", json!({ "url": url })).await?;
    let second = model.ok("read_youtube_transcript", json!({ "url": url, "part": 2 })).await?;
    assert!(first.ends_with("[more: part=2]") && first.contains("\n1s:") && !second.contains("\n1s:"), "{first}");
    assert!(model.ok("resolve_public_media", json!({ "url": url })).await?.contains("720p"));
    model.ok("download_public_media", json!({ "url": url, "format": "720p" })).await?;
    let conversation = model.chat.conversation()?;
    model.finish().await?;

    let task = protocol::workflow::PastTask { conversation, event: None };
    let saved = t.session.port().await?.request(protocol::port::RecordWorkflow { task, name: String::new() }).await;
    assert!(format!("{:#}", saved.unwrap_err()).contains("cannot use the tool download_public_media"));
    assert_eq!(t.take_download("regatta.mp4").await?, b"\0\0\0\x18ftypmp42");
    assert_eq!(server.requests().iter().map(|it| it.field("url").unwrap()).collect::<Vec<_>>(), [url.as_str(); 3]);
    Ok(())
}

async fn the_compact_tier_is_told_nothing_of_skills(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models[0].tier = Some(Tier::Compact)).await?;
    let tab = t.page("<p>Harbour").await?;
    t.model.script([say("Hello."), say("Hello.")]);
    t.ask(&tab, "Hello").await?;
    t.act(&tab, "Hello").await?;
    for request in t.model.requests() {
        assert!(!request.body.to_string().contains("skill") && !request.tools().contains(&"remember"));
    }
    Ok(())
}

async fn a_change_cut_short_by_the_workers_death_is_not_repeated(t: &mut Test) -> Result<()> {
    let latch = Latch::default();
    add_skill(t, tides(&t.site, "/api")).await?;
    t.site.serve("/api", Response::text("Booked").held(&latch));
    t.configure(|settings| settings.ask_before_acting = false).await?;
    t.model.script([load_tides(), call("book_mooring", json!({})), say("Unsure.")]);
    let mut chat = t.send(&t.page("<p>Harbour").await?, "Book it", Mode::Act).await?;
    latch.reached().await?;
    t.session.kill_worker().await?;
    latch.open();
    assert_eq!(RunLog::finish(&mut chat, Decision::Deny).await?.statuses(), [ToolStatus::Ok, ToolStatus::Unknown]);
    assert!(t.model.requests()[2].tools().contains(&"book_mooring") && t.site.posts().len() == 1);
    Ok(())
}

natively!(
    ask_mode_only_reads_and_asks_before_the_models_words_leave,
    a_blocked_server_is_refused_and_a_redirect_carries_nothing_away,
    a_redirect_of_the_users_own_words_is_followed_and_gains_no_cookies,
    the_shipped_tools_work_against_the_users_server,
    the_compact_tier_is_told_nothing_of_skills,
    a_change_cut_short_by_the_workers_death_is_not_repeated,
);
