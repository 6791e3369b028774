//! A page with a planted layout bug, console error and failing request.

use super::*;

const PAGE: &str = r#"<!doctype html><title>Shop</title><meta name="csrf-token" content="meta-leak">
    <link rel="stylesheet" href="/shop.css">
    <div class="bar" title="Tools" data-kind="bar"><button id="buy" class="wide">Add to basket</button></div>
    <input type="password" aria-label="Password" value="pw&amp;leak"><p hidden>Sold out</p><x-badge></x-badge>
    <script src="/shop.js"></script>"#;
const CSS: &str = ".bar { width: 100px; overflow: hidden; & > .wide { width: 160px } }
    @media (min-width: 1px) { #buy { color: green } } @media print { #buy { color: red } }";
const SCRIPT: &str = "document.cookie = 'visitor=cookie1leak';
    document.querySelector('x-badge').attachShadow({ mode: 'closed' }).append(document.createElement('b'));
    buy.addEventListener('click', function order() { fetch('/order', { method: 'POST' }) });
    document.body.onclick = function track() {};
    console.log('Signed in with %s', document.querySelector('input').value, document.cookie, document.querySelector('meta').content);
    fetch('/stock?item=7&access_token=url-leak', {
      method: 'POST', headers: { authorization: 'Basic header-leak' }, body: '{\"shelf\":4,\"password\":\"body-leak\"}',
    }).then(answer => answer.json()).then(() => document.title = 'Loaded');
    function total(basket) { return basket.lines.length }
    total({});";
const DOM: &str = "return document.head.outerHTML + document.body.outerHTML + document.adoptedStyleSheets.length";
const IS_UNCLIPPED: &str = "return buy.getBoundingClientRect().right <= buy.parentNode.getBoundingClientRect().right";

async fn open_shop(t: &Test) -> Result<Tab> {
    t.site.serve("/shop.css", Response::new("text/css").then(CSS));
    t.site.serve("/shop.js", Response::script(SCRIPT));
    let refusal = Response::json(json!({ "error": "no such shelf", "token": "answer-leak" })).status(500);
    t.site.serve("/stock", refusal.header("set-cookie", "sid=set-leak; HttpOnly").header("x-trace", "t-41"));
    let tab = t.open(&t.site.serve("/", Response::html(PAGE).csp(STRICTEST_CSP))).await?;
    tab.wait_for("document.title === 'Loaded'").await?;
    Ok(tab)
}

async fn planted_bugs_are_found_and_a_patch_leaves_no_trace(t: &mut Test) -> Result<()> {
    let tab = open_shop(t).await?;
    let mut model = t.drive(&tab, Mode::Dev).await?;
    assert_contains_all(&model.ok("read_console", json!({})).await?, &["No messages", "load it again"]);
    let timed = model.ok("inspect_network_requests", json!({ "errors_only": true })).await?;
    assert_contains_all(&timed, &["/stock?item=7&access_token=•••• -> 500"]);

    model.ok("navigate", json!({ "url": "/" })).await?;
    tab.wait_for("document.title === 'Loaded'").await?;
    let console = model.ok("read_console", json!({})).await?;
    assert_contains_all(
        &console,
        &["error: Uncaught TypeError", "total", "/shop.js:9", "log: Signed in with •••• visitor=••••"],
    );
    assert!(!console.contains("load it again"), "{console}");
    let failed = model.ok("inspect_network_requests", json!({ "errors_only": true, "url_contains": "stock" })).await?;
    assert_contains_all(&failed, &["1 made", "POST", "/stock?item=7&access_token=•••• -> 500"]);
    assert!(!failed.contains("t-41") && !failed.contains("shelf"), "{failed}");
    let details = model.ok("inspect_network_requests", request_id_in(&failed, "/stock")?).await?.to_lowercase();
    assert_contains_all(&details, &["authorization: ••••", "x-trace: t-41", r#""shelf":4"#, "no such shelf"]);

    let styles = model.ok("inspect_element_styles", json!({ "ref": "Add to basket", "properties": "cursor" })).await?;
    let rules = ["> .wide { width: 160px; } in http", "shop.css, @media (min-width: 1px)", "cursor: default"];
    assert_contains_all(&styles, &rules);
    assert_contains_all(&styles, &["Cut off by div.bar (overflow: hidden): 60px at the right."]);
    assert!(!styles.contains("color: red"), "{styles}");
    assert_contains_all(
        &model.ok("inspect_element_styles", json!({ "selector": "p" })).await?,
        &["p has display: none"],
    );
    let listeners = model.ok("inspect_event_listeners", json!({ "selector": "#buy" })).await?;
    assert_contains_all(
        &listeners,
        &["click on <button#buy.wide> (addEventListener): function order()", "function track()"],
    );
    let source = model.ok("read_page_source", json!({})).await?;
    assert_contains_all(&source, &[r#"<button id="buy" class="wide">Add to basket</button>"#, "#shadow-root (closed)"]);
    assert!(!source.contains("outrigger"), "{source}");

    let before = tab.eval(DOM).await?;
    assert_eq!(tab.eval(IS_UNCLIPPED).await?, false);
    let sheet = patch_id_in(&model.ok("inject_css", json!({ "css": ".bar { width: auto }" })).await?)?;
    assert_eq!(tab.eval(IS_UNCLIPPED).await?, true);
    model.ok("remove_injected_css", sheet).await?;
    assert_eq!(tab.eval(IS_UNCLIPPED).await?, false);
    let edit =
        json!({ "selector": ".bar", "styles": { "width": "200px" }, "add_classes": "x", "remove_attributes": "title" });
    let patched = model.ok("patch_element", edit).await?;
    assert_contains_all(
        &patched,
        &[r#"style was absent, and is "width: 200px;""#, r#"title was "Tools", and is absent"#],
    );
    assert_eq!(tab.eval(IS_UNCLIPPED).await?, true);
    let later = model.ok("patch_element", json!({ "selector": ".bar", "styles": { "width": 0 } })).await?;
    assert_contains_all(&error_of(&mut model, "revert_patch", patch_id_in(&patched)?).await?, &["Revert it first"]);
    model.ok("revert_patch", patch_id_in(&later)?).await?;
    assert_eq!(tab.eval(IS_UNCLIPPED).await?, true);
    model.ok("revert_patch", patch_id_in(&patched)?).await?;

    for (tool, arguments, reason) in [
        ("patch_element", json!({ "ref": "Add to basket", "styles": { "top": "0", "widht": "1px" } }), "widht: 1px"),
        ("patch_element", json!({ "selector": "body > *", "add_classes": "x" }), "5 elements match"),
        ("patch_element", json!({ "selector": "p" }), "Say what to change"),
        ("inspect_element_styles", json!({ "selector": "p[" }), "not a CSS selector"),
        ("inspect_element_styles", json!({ "selector": "[value^=p]" }), "may not test a value"),
        ("inject_css", json!({ "css": "body:has([value^=p]) { top: 0 }" }), "may not test a value"),
        ("inject_css", json!({ "css": "width: 1px" }), "no valid declaration"),
        ("inject_css", json!({ "css": "p { top: 0" }), "leaves a brace"),
        ("inspect_element_styles", json!({ "selector": "meta[content^=m]" }), "may not test a value"),
    ] {
        assert_contains_all(&error_of(&mut model, tool, arguments).await?, &[reason]);
    }
    assert_eq!((tab.eval(DOM).await?, tab.eval(IS_UNCLIPPED).await?), (before, json!(false)));

    let stale = patch_id_in(&model.ok("inject_css", json!({ "css": "p { top: 0 }" })).await?)?;
    model.ok("navigate", json!({ "url": "/" })).await?;
    model.ok("inject_css", json!({ "css": "p { top: 0 }" })).await?;
    assert_contains_all(&error_of(&mut model, "remove_injected_css", stale).await?, &["earlier document"]);
    model.finish().await?;
    assert_never_sent(t, &["leak"]);
    Ok(())
}

async fn only_a_dev_run_collects_and_only_so_much(t: &mut Test) -> Result<()> {
    let bank = Site::start()?;
    bank.page("/", "<script>console.error('bank-leak'); fetch('/bank-leak')</script>");
    bank.page("/moves", "<script>location = '/moved/bank-leak'</script>");
    bank.page("/moved/bank-leak", "<script>parent.postMessage('moved', '*')</script>");
    bank.serve("/me", Response::redirect("/users/bank-leak").header("x-user", "bank-leak"));
    let keep = "<script>const first = console.log; const isHooked = () => console.log !== first</script>";
    let tab = t.page(format!("{keep}<iframe src='{}'></iframe>", bank.url("/"))).await?;
    let noise = async |word: &str| tab.eval(&format!("console.log('{word}'); await fetch('/{word}')")).await;

    let mut model = t.drive(&tab, Mode::Act).await?;
    assert!(!model.request.tools().contains(&"read_console"));
    assert_contains_all(&model.call("read_console", json!({})).await?.text, &["needs Dev mode"]);
    noise("in-act").await?;
    assert_eq!(tab.eval("return isHooked()").await?, false);
    model.finish().await?;

    let mut model = t.drive(&tab, Mode::Dev).await?;
    model.decision = Decision::Deny;
    let flood = format!(
        "console.error('first'); for (let line = 0; line < 1000; line++) console.log(line, 'x'.repeat(line * 100));
         const frame = document.querySelector('iframe');
         await new Promise(loaded => Object.assign(frame, {{ onload: loaded, src: frame.src + '?again' }}));
         await new Promise(moved => {{ window.onmessage = moved; frame.src = new URL('/moves', frame.src) }});
         await fetch('{}', {{ mode: 'no-cors' }})",
        bank.url("/me")
    );
    tab.eval(&flood).await?;
    noise("in-dev").await?;
    assert_contains_all(
        &model.ok("read_console", json!({})).await?,
        &["200 logged", "802 older", "… (cut)", "[more: page=2]"],
    );
    assert_contains_all(
        &model.ok("read_console", json!({ "errors_only": true })).await?,
        &["1 logged", "error: first"],
    );
    let list = model.ok("inspect_network_requests", json!({})).await?;
    assert!(request_id_in(&list, "/in-dev").is_ok() && request_id_in(&list, "/in-act").is_err(), "{list}");
    assert_eq!(model.call("inspect_network_requests", request_id_in(&list, "/me")?).await?.status, ToolStatus::Denied);
    assert_eq!(tab.eval("const all = [1, 2].values(); console.log(all); return [...all]").await?, json!([1, 2]));
    let users_own = t.session.open_in_background(&t.site.url("/")).await?;
    // The hook was in place before this page's first script, and is taken out once the tab proves not to be the run's.
    users_own.wait_for("console.log !== first").await?;
    model.finish().await?;

    assert_eq!(tab.eval("return isHooked()").await?, false);
    assert_eq!(t.session.api("scripting.getRegisteredContentScripts", json!([])).await?, json!([]));
    noise("between").await?;
    let mut model = t.drive(&tab, Mode::Dev).await?;
    let console = model.ok("read_console", json!({})).await?;
    assert!(console.contains("in-dev") && !console.contains("between"), "{console}");
    assert!(request_id_in(&model.ok("inspect_network_requests", json!({})).await?, "/between").is_err());
    model.finish().await?;
    assert_never_sent(t, &["bank-leak"]);
    Ok(())
}

async fn libraries_frames_and_shadow_roots_are_reached(t: &mut Test) -> Result<()> {
    t.site.mount_npm(&["jquery@3.7.1", "react@18.3.1", "react-dom@18.3.1"])?;
    t.site.serve("/rates", Response::text("All rates"));
    let page = "<div id=root></div><div id=host></div><iframe title=Inner srcdoc='<p>Text</p>'></iframe>
        <script src=/npm/jquery/dist/jquery.js></script><script src=/npm/react/umd/react.production.min.js></script>
        <script src=/npm/react-dom/umd/react-dom.production.min.js></script><script>
        ReactDOM.render(React.createElement('button', { onClick: function save() { $.post('/rates', { a: 1 }) } }, 'Save'), root);
        $(document).on('click', 'button', function count() {});
        const deep = host.attachShadow({ mode: 'closed' }).appendChild(document.createElement('button'));
        deep.append('Deep');
        const tops = () => [deep, frames[0].document.querySelector('p')].map(it => getComputedStyle(it).top).join();
        </script>";
    let tab = t.page(page).await?;
    let mut model = t.drive(&tab, Mode::Dev).await?;
    let listeners = model.ok("inspect_event_listeners", json!({ "ref": "Save" })).await?;
    assert_contains_all(
        &listeners,
        &["(React): function save()", "(jQuery button): function count()", "load the page again"],
    );
    assert_contains_all(
        &error_of(&mut model, "inspect_event_listeners", json!({ "ref": "Deep" })).await?,
        &["closed shadow"],
    );
    model.ok("click_ax", json!({ "ref": "Save" })).await?;
    let list = model.ok("inspect_network_requests", json!({})).await?;
    assert_contains_all(
        &model.ok("inspect_network_requests", request_id_in(&list, "/rates")?).await?,
        &[r#""a":"1""#, "All rates"],
    );

    let sheet = patch_id_in(&model.ok("inject_css", json!({ "ref": "Deep", "css": "button { top: 1px }" })).await?)?;
    let edit = json!({ "ref": "Inner", "selector": "p", "styles": { "top": "2px" } });
    let inline = patch_id_in(&model.ok("patch_element", edit).await?)?;
    assert_contains_all(
        &model.ok("inspect_element_styles", json!({ "ref": "Deep" })).await?,
        &["button { top: 1px; } in an"],
    );
    model.finish().await?;

    // The approval to act ended with that task, and reverting a patch needs a new one.
    for (decision, tops) in [(Decision::Deny, "1px,2px"), (Decision::Task, "auto,auto")] {
        let mut model = t.drive(&tab, Mode::Dev).await?;
        model.decision = decision;
        model.call("remove_injected_css", sheet.clone()).await?;
        model.call("revert_patch", inline.clone()).await?;
        model.finish().await?;
        assert_eq!(tab.eval("return tops()").await?, tops);
    }
    Ok(())
}

async fn undo_spares_other_attributes(t: &mut Test) -> Result<()> {
    let tab = t.page("<input type=range disabled max=1000><svg><use aria-hidden=true xlink:href=#a /></svg>").await?;
    tab.eval("document.querySelector('input').value = 700").await?;
    let mut model = t.drive(&tab, Mode::Dev).await?;

    for edit in [
        json!({ "selector": "input", "remove_attributes": "disabled" }),
        json!({ "selector": "use", "remove_attributes": "aria-hidden" }),
    ] {
        let patch = patch_id_in(&model.ok("patch_element", edit).await?)?;
        model.ok("revert_patch", patch).await?;
    }
    model.finish().await?;
    let kept = "return [document.querySelector('input').value, document.querySelector('use').href.baseVal]";
    assert_eq!(tab.eval(kept).await?, json!(["700", "#a"]));
    Ok(())
}

in_both!(
    undo_spares_other_attributes,
    libraries_frames_and_shadow_roots_are_reached,
    planted_bugs_are_found_and_a_patch_leaves_no_trace,
    only_a_dev_run_collects_and_only_so_much
);
