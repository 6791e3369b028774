//! A row is done only if the site has stored it.

use super::super::rows::record_task;
use super::super::steps::{SECRET, click, secret_of, set};
use super::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

pub const FORM: &str = "<h1>Stock</h1><form method=post action=/add><p><label>Item <input name=item required></label>
    <p><label>Amount <input name=amount></label><p><button>Add</button></form>";

pub async fn record_adding(t: &impl Harness, url: &str) -> Result<SavedWorkflow> {
    record_task(t, url, "Add Rope, 5", [set("Item", "Rope"), set("Amount", "5"), click("Add"), done("Added.")]).await
}

/// The form posts and redirects to itself, and success shows no message.
pub async fn a_row_that_the_browser_or_the_server_refuses_has_failed(t: &impl Harness) -> Result<()> {
    t.site().handle("/add", |request| match request.field("item").unwrap_or_default().as_str() {
        "bad" => Response::html(format!("<p role=alert>Error: nothing was stored.</p>{FORM}")),
        "odd" => Response::html(format!("<p role=alert>Closed for stocktaking</p>{FORM}")),
        "gone" => Response::html("<h1>No such shelf</h1>").status(404),
        _ => Response::redirect("/stock"),
    });
    let saved = record_adding(t, &t.site().page("/stock", FORM)).await?;
    let (run, lines) = run_rows(t, &saved, "Item,Amount\na,1\n,2\nbad,3\nodd,4\ngone,5\nz,6").await?;
    assert_lines(&lines, &["a,1,Done", ",2,Failed", "bad,3,Failed", "odd,4,Unknown", "gone,5,Failed", "z,6,Done"]);
    assert_contains(&lines[1], "Item: Please fill");
    assert_contains(&lines[2], "Error: nothing was stored.");
    assert_contains(&lines[3], "Closed for stocktaking");
    assert_eq!(
        (run.status, posted(t.site(), "/add", &["item"]).join(" ")),
        (EndStatus::Unsuccessful, "Rope a bad odd gone z".into())
    );
    Ok(())
}

pub async fn a_write_that_fails_late_is_not_done(t: &impl Harness) -> Result<()> {
    let page = "<label>Item <input id=item></label><label>Amount <input></label><button onclick=add()>Add</button><script>
        function add() { fetch('/add', { method: 'POST', body: 'item=' + document.getElementById('item').value }) }</script>";
    t.site().handle("/add", |request| match request.field("item").unwrap_or_default().as_str() {
        "late" => Response::text("").status(500).delay(Duration::from_secs(15)),
        _ => Response::text("ok"),
    });
    let saved = record_adding(t, &t.site().page("/stock", page)).await?;
    let (_, lines) = run_rows(t, &saved, "Item,Amount\nlate,1\nz,2").await?;
    assert_lines(&lines, &["late,1,Unknown", "z,2,Done"]);
    assert_contains(&lines[0], "500");
    Ok(())
}

/// The sign-in and the member's form both have a field "Email", and the session expires between two steps of a row.
pub async fn each_member_gets_their_own_values_across_a_sign_in(t: &impl Harness) -> Result<()> {
    const SIGN_IN: &str = "<form method=post action=/session><label>Email <input name=email></label>
        <label>Password <input type=password name=pw></label><label><input type=checkbox name=keep> Remember me</label>
        <button>Sign in</button></form>";
    const MEMBER: &str = "<form method=post action=/members><label>Full name <input name=name></label>
        <label>Email <input name=email></label><fieldset><legend>Plan</legend>
        <label><input type=radio name=plan value=basic> Basic</label><label><input type=radio name=plan value=gold> Gold</label>
        </fieldset><button>Add</button></form>";
    let (site, is_in, tries) = (t.site(), Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
    t.configure(|settings| settings.secrets = vec![secret_of(site)]).await?;
    site.page("/login", SIGN_IN);
    let [on_sign_in, on_form, on_post] = [(); 3].map(|()| is_in.clone());
    site.handle("/session", move |request| {
        on_sign_in.store(request.form()["email"] == "me@club.test" && request.form()["pw"] == SECRET, SeqCst);
        Response::redirect("/new")
    });
    site.handle(
        "/new",
        move |_| if on_form.load(SeqCst) { Response::html(MEMBER) } else { Response::redirect("/login") },
    );
    let stored = Arc::new(std::sync::Mutex::new(Vec::new()));
    let members = stored.clone();
    site.handle("/members", move |request| {
        if tries.fetch_add(1, SeqCst) == 2 {
            on_post.store(false, SeqCst);
            return Response::redirect("/login");
        }
        crate::util::lock(&members).push(request.form().into_values().collect::<Vec<_>>().join(" "));
        Response::redirect("/new")
    });
    let script = [
        call("navigate", json!({ "url": site.url("/new") })),
        set("Email", "me@club.test"),
        set("Password", "{{secret:password}}"),
        click("Remember me"),
        click("Sign in"),
        set("Full name", "Ada"),
        set("Email", "ada@example.org"),
        click("Basic"),
        click("Add"),
        done("Added."),
    ];
    let saved =
        record_task(t, &site.page("/", "<p>Home"), "As me@club.test, add Ada (ada@example.org)", script).await?;
    let names: Vec<_> = saved.workflow.parameters.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["sign_in_email", "remember_me", "full_name", "email", "plan"]);
    is_in.store(false, SeqCst);
    let (run, _) =
        run_rows(t, &saved, "Full name,Email,Plan\nBo,bo@b.test,Gold\nCy,cy@c.test,basic\nDi,di@d.test,Gold").await?;
    run.succeeded()?;
    assert_eq!(crate::util::lock(&stored)[1..], ["bo@b.test Bo gold", "cy@c.test Cy basic", "di@d.test Di gold"]);
    assert_eq!(posted(site, "/session", &["email"]), ["me@club.test"; 3]);
    Ok(())
}
