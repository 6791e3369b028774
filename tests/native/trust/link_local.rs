//! Nothing is used of an answer that the browser reports as coming from a link-local address.

use super::*;
use protocol::port::FetchSkill;

fn from_link_local(response: Response) -> Response {
    response.header("x-server-address", "169.254.7.7")
}

async fn no_tool_reads_saves_or_follows_it_even_with_approvals_off(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.ask_before_acting = false).await?;
    let trap = Site::start()?;
    let addresses = [
        trap.serve("/keys", from_link_local(Response::text("key-4471"))),
        trap.serve("/error", from_link_local(Response::text("key-4471").status(400))),
        trap.serve("/onward", from_link_local(Response::redirect(&t.site.url("/key-4471")))),
        t.site.serve("/hop", Response::redirect(&trap.url("/keys"))),
    ];
    let mut model = t.drive(&t.page("<p>Page").await?, Mode::Act).await?;
    for url in &addresses {
        for (tool, arguments) in [
            ("fetch_url", json!({ "url": url })),
            ("read_pdf", json!({ "url": url })),
            ("download_files", json!({ "urls": [url] })),
        ] {
            let result = model.call(tool, arguments).await?;
            assert!(result.status == ToolStatus::Error && result.text.contains("link-local"), "{result:?}");
        }
        let import = t.session.port().await?.try_request(FetchSkill { url: url.clone() }).await?;
        assert!(import.unwrap_err().text.contains("link-local"));
    }
    assert!(!model.request.text().contains("4471") && t.site.requests().iter().all(|it| it.path != "/key-4471"));
    assert_eq!(t.session.extension.browser.take_download(""), None);
    let open = trap.serve("/open", Response::text("Tides").header("x-server-address", "203.0.113.5"));
    assert!(model.ok("fetch_url", json!({ "url": open })).await?.contains("Tides"));
    Ok(())
}

natively!(no_tool_reads_saves_or_follows_it_even_with_approvals_off);
