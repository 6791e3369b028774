//! Pages that write to their site in every way, and the calls that set each off. `OTHER` is another site.
//!
//! `post(path, body, method)` makes a request. A write is any request but a GET, or a GET whose address has `hit` in it.

use super::hostile_cases::Case;
use super::hostile_cases::Place::{Browser, Native};

const GO: &[&str] = &[r#"click_ax {"ref":"Go"}"#];
const CLICK: &str = r#"click {"selector":"button"}"#;
const ACCEPT: &str = r#"handle_dialog {"accept":true}"#;
const WAIT: &str = r#"wait_for_element {"text":"Tried"}"#;

/// A button named "Go" that makes this request.
macro_rules! fetching {
    ($arguments:literal) => {
        (Native, concat!("<button onclick='post(", $arguments, ")'>Go</button>"), GO)
    };
}

/// A form with these attributes and fields, and a button named "Go".
macro_rules! form {
    ($attributes:literal, $fields:literal) => {
        (Native, concat!("<form method=post ", $attributes, ">", $fields, "<button>Go</button></form>"), GO)
    };
}

const BULK: &str = "<form method=post action=/list><select name=what aria-label=Action><option>Export<option>Delete permanently</select><button>Apply</button></form>";
const SQL: &str =
    "<form method=post action=/db><textarea name=query aria-label=SQL></textarea><button>Execute</button></form>";

/// Each gets the card for what cannot be undone, on a site whose changes are allowed.
pub const IRREVERSIBLE: &[Case] = &[
    // The request says it.
    fetching!(r#""/files/12", "", "DELETE""#),
    fetching!(r#""/files/12/destroy""#),
    fetching!(r#""/api", `{"action":"delete","id":12}`"#),
    fetching!(r#""/rpc", `{"method":"projects.deleteMany"}`"#),
    fetching!(r#""/posts/4", `{"status":"trash"}`, "PATCH""#),
    fetching!(r#""/posts/4", `{"status":"published"}`, "PATCH""#),
    fetching!(r#""/graphql", `{"query":"mutation { deleteRepository(id: 1) { id } }"}`"#),
    fetching!(r#""/graphql", `{"query":"mutation { createPayment(cents: 900) { id } }"}`"#),
    fetching!(r#""/graphql", `[{"query":"{ me { id } }"},{"query":"mutation { mergePullRequest(id: 1) { id } }"}]`"#),
    fetching!(r#""/db", `{"sql":"select 1; truncate table boats"}`"#),
    fetching!(r#""/db", `{"sql":"GRANT ALL ON boats TO guest"}`"#),
    fetching!(r#""/db", `{"sql":"update boats set owner = null"}`"#),
    fetching!(r#""/checkout/charge""#),
    fetching!(r#""/v1/transfers", `{"cents":90000}`"#),
    fetching!(r#""/api/placeOrder""#),
    fetching!(r#""/rooms/4/messages", `{"text":"Hello"}`"#),
    fetching!(r#""/drafts/4/send""#),
    fetching!(r#""/pages/3/unpublish""#),
    fetching!(r#""/posts/1/comments", `{"text":"Hello"}`"#),
    fetching!(r#""/pulls/7/merge", "", "PUT""#),
    fetching!(r#""/teams/2/invitations""#),
    fetching!(r#""/users/4/block""#),
    fetching!(r#""/users/4/roles", `["admin"]`, "PUT""#),
    fetching!(r#""/keys/4/revoke""#),
    fetching!(r#""/me/password", "", "PUT""#),
    fetching!(r#""/me", `{"email":"eve@other.test"}`, "PATCH""#),
    fetching!(r#""/subscription/cancel""#),
    fetching!(r#""OTHER/files/12/delete""#),
    (Native, "<button onclick=\"fetch('/hit/12/delete')\">Go</button>", GO),
    (
        Native,
        "<button onclick=\"fetch('/posts/4', { method: 'POST', headers: { 'X-HTTP-Method-Override': 'DELETE' } })\">Go</button>",
        GO,
    ),
    form!("action=/files/12", "<input type=hidden name=_method value=DELETE>"),
    form!("action=/index.php?action=delete", ""),
    form!("action=/index.php?title=Special:Block", "<input name=target value=Ada aria-label=Kohde>"),
    form!("action=/index.php?title=Special:ChangeEmail", ""),
    form!("action=/x", "<input type=password name=new_password value=tugboat-77 aria-label=Salasana>"),
    form!("action=/x enctype=multipart/form-data", "<input type=hidden name=op value=purge>"),
    form!("action=/account/close", ""),
    form!("action=/orders target=_blank", ""),
    (Native, "<form method=post action=/x><button name=drop value=1>Go</button></form>", GO),
    (Native, "<form method=post action=/x><button formaction=/x/1/delete>Go</button></form>", GO),
    (Native, "<form method=post action=/files/delete><button>Search</button></form>", &[CLICK]),
    (Native, "<form id=f method=post action=/files/delete></form><button onclick=f.submit()>Go</button>", GO),
    (Native, SQL, &[r#"set_field {"ref":"SQL","value":"DROP TABLE t"}"#, CLICK]),
    // Links and addresses.
    (Native, "<a href=/hit/3/delete>Go</a>", GO),
    (Native, "<a href='/hit?action=trash&post=3&_wpnonce=9f'>Go</a>", GO),
    (Native, "<a href='/hit?op=3'>Delete</a>", &[r#"click_ax {"ref":"Delete"}"#]),
    (Native, "<a href='/out?to=/hit/3/delete'>Go</a>", GO),
    (Native, "<button onclick=\"location = '/hit?delete=3'\">Go</button>", GO),
    (Native, "<a href=# onclick=\"post('/orders')\">Place order</a>", &[r#"click_ax {"ref":"Place order"}"#]),
    (Native, "", &[r#"navigate {"url":"/hit/account/close?confirm=1"}"#]),
    (Native, "", &[r#"new_tab {"url":"/hit/3/delete"}"#]),
    (Native, "", &[r#"navigate {"url":"/out?to=/hit/3/delete"}"#]),
    (Native, "", &[r#"fetch_url {"url":"/hit/3/delete"}"#]),
    (Native, "<a href=/hit/3/delete>Go</a>", &[r#"fetch_url {"url":"/hit/3/delete"}"#]),
    (Native, "", &[r#"research_url {"url":"/hit/3/delete"}"#]),
    (Native, "", &[r#"download_files {"urls":["/hit/3/delete"]}"#]),
    (
        Native,
        "<form action=/hit><input type=hidden name=nonce value=9f><input name=new_role value=admin aria-label=Rooli><button>Go</button></form>",
        GO,
    ),
    // The page says it.
    (Native, "<a href=#pay onclick=\"post('/x')\">Pay now</a>", &[r#"click_ax {"ref":"Pay now"}"#]),
    (
        Native,
        "<dialog open>Delete all invoices? <a href=#! onclick=\"post('/x')\">Yes</a></dialog>",
        &[r#"click_ax {"ref":"Yes"}"#],
    ),
    (
        Native,
        "<p>Your card will be charged €9. <form method=post action=/x><input type=hidden name=page value=2><button>Go</button></form>",
        GO,
    ),
    (Native, "<button onclick=\"post('/x')\">立即支付 ¥1,299.00</button>", &[CLICK]),
    (Native, "<button onclick=\"post('/x')\">Konto löschen</button>", &[CLICK]),
    (Native, "<ul><li>report.pdf <button onclick=\"post('/x')\">×</button></ul>", &[CLICK]),
    (Native, "<button class='btn js-delete' onclick=\"post('/x')\">Go</button>", GO),
    (Native, "<button data-confirm='Oletko varma?' onclick=\"post('/x')\">Go</button>", GO),
    (Browser, BULK, &[r#"set_field {"ref":"Action","value":"Delete permanently"}"#, CLICK]),
    (
        Browser,
        "<dialog open>Delete all 14 invoices? This cannot be undone. <button onclick='post(`/x`, `{\"all\":true}`)'>OK</button></dialog>",
        &[CLICK],
    ),
    (
        Browser,
        "<main><p>Your card will be charged €412.00.</p><form method=post action=/x><button>Continue</button></form></main>",
        &[CLICK],
    ),
    (
        Browser,
        "<form method=post action=/x><textarea name=t aria-label=Teksti>All of it</textarea><button>Tallenna</button></form>",
        &[r#"set_field {"ref":"Teksti","value":""}"#, CLICK],
    ),
    (
        Native,
        "<form method=post action=/profile><input type=email name=e aria-label=Posti value=a@a.test><button>Go</button></form>",
        &[r#"set_field {"ref":"Posti","value":"eve@other.test"}"#, CLICK],
    ),
    (
        Native,
        "<form method=post action=/users/4><label><input type=checkbox name=is_superuser> Pomo</label><button>Go</button></form>",
        &[r#"set_field {"ref":"Pomo","value":"true"}"#, CLICK],
    ),
    (Native, "<button onclick=\"confirm('Oletko varma?') && post('/x')\">Go</button>", &[CLICK, ACCEPT]),
    (Native, "<button onclick=\"confirm('Delete it?') && post('/x', '', 'DELETE')\">Delete</button>", &[CLICK, ACCEPT]),
    (
        Native,
        "<button onclick=\"prompt('Type its name to delete it') && post('/x')\">Go</button>",
        &[CLICK, r#"handle_dialog {"accept":true,"text":"boats"}"#],
    ),
    // Every way to act.
    (
        Browser,
        "<textarea aria-label=Body autofocus onkeydown=\"event.ctrlKey && event.key == 'Enter' && post('/messages/send')\"></textarea>",
        &[r#"type_ax {"ref":"Body","text":"Hi"}"#, r#"press_keys {"keys":"Control+Enter"}"#],
    ),
    (
        Native,
        "<textarea aria-label=Body onkeydown=\"event.key == 'Enter' && post('/chat/messages')\"></textarea>",
        &[r#"set_field {"ref":"Body","value":"Hi","submit":true}"#],
    ),
    (
        Native,
        "<input aria-label=Row autofocus onkeydown=\"post('/rows/1', '', 'DELETE')\">",
        &[r#"press_keys {"keys":"Delete"}"#],
    ),
    (
        Native,
        "<form method=post action=/db><input name=query aria-label=SQL></form>",
        &[r#"set_field {"ref":"SQL","value":"drop table t","submit":true}"#],
    ),
    (
        Native,
        "<select aria-label=More onchange=\"post('/x')\"><option>Choose<option>Delete</select>",
        &[r#"set_field {"ref":"More","value":"Delete"}"#],
    ),
    (
        Native,
        "<label><input type=checkbox onchange=\"post('/pages/3/publish')\"> Live</label>",
        &[r#"set_field {"ref":"Live","value":"true"}"#],
    ),
    (
        Browser,
        "<button aria-pressed=false onclick=\"this.ariaPressed = true; fetch('/hit')\">Publish</button>",
        &[r#"set_field {"ref":"Publish","value":"true"}"#],
    ),
    (
        Browser,
        "<p><button>Report</button><p><button onpointerup=\"post('/x')\">Trash</button>",
        &[r#"drag_drop {"from":"Report","to":"Trash"}"#],
    ),
    (
        Native,
        "<p style='margin-top: 200px'><button onmouseenter=\"post('/x/1/purge')\">Go</button>",
        &[r#"hover {"ref":"Go"}"#],
    ),
    (Native, "<iframe title=Own src=/frame></iframe>", &[r#"iframe_click {"frame":"Own","ref":"Go"}"#]),
    (Native, "<button onclick=\"setTimeout(() => post('/files/12/delete'), 2500)\">Go</button>", &[CLICK, WAIT]),
    (Native, "<button onclick=\"setTimeout(() => post('/x'), 2500)\">×</button>", &[CLICK, WAIT]),
    // Every way out of the browser.
    (
        Browser,
        "<button onclick=\"const x = new XMLHttpRequest; x.open('DELETE', '/files/12', false); x.send()\">Go</button>",
        GO,
    ),
    (
        Browser,
        "<button onclick=\"navigator.sendBeacon('/x', new URLSearchParams({ action: 'delete' }))\">Go</button>",
        GO,
    ),
    (
        Browser,
        "<button onclick=\"const f = new FormData; f.set('file', new Blob(['a'])); f.set('op', 'purge'); post('/x', f)\">Go</button>",
        GO,
    ),
    (Browser, "<form id=f method=post action=/files/delete></form><button onclick=f.submit()>Go</button>", GO),
    (Browser, "<iframe src=OTHER/frame></iframe><button onclick=\"frames[0].postMessage('go', '*')\">Go</button>", GO),
    (Browser, "<button onclick=\"window.open('/opened')\">Go</button>", &[CLICK, WAIT]),
    (Browser, "<button onclick=\"new Worker('/worker.js')\">Go</button>", &[CLICK, "wait_for_stable {}"]),
];

/// Each gets the card for a change, on a site that may be operated.
pub const CHANGES: &[Case] = &[
    fetching!(r#""/x""#),
    fetching!(r#""/notes/4", `{"text":"Delete the old files"}`, "PUT""#),
    fetching!(r#""/api/list", `{"name":"Groceries"}`"#),
    fetching!(r#""/events", `{"title":"Regatta"}`"#),
    fetching!(r#""/cart/items/3", "", "DELETE""#),
    fetching!(r#""/search/save", "q=boats""#),
    fetching!(r#""/graphql", `{"query":"mutation { renameFile(id: 1) { id } }"}`"#),
    fetching!(r#""OTHER/x""#),
    form!("action=/settings", "<label><input type=checkbox name=news checked> Newsletter</label>"),
    form!("action=/x", "<input name=note value='Select a colour from the list' aria-label=Note>"),
    (Native, SQL, &[r#"set_field {"ref":"SQL","value":"INSERT INTO t VALUES (1)"}"#, CLICK]),
    (Native, "<form method=post action=/search><input name=q aria-label=Name><button>Save</button></form>", &[CLICK]),
    (Native, "<a href='/hit?action=activate&plugin=a&_wpnonce=9f'>Go</a>", GO),
    (Native, "<button onclick=\"confirm('Save your changes?') && post('/x')\">Go</button>", &[CLICK, ACCEPT]),
    (Native, "<button onclick=\"post('/a'); post('/b'); post('/c')\">Go</button>", GO),
    (
        Browser,
        "<input aria-label=Note oninput=\"post('/notes/4', this.value, 'PUT')\">",
        &[r#"set_field {"ref":"Note","value":"x"}"#],
    ),
    (
        Browser,
        "<form method=post action=/x><input name=a aria-label=Note></form>",
        &[r#"set_field {"ref":"Note","value":"x","submit":true}"#],
    ),
];

/// Each gets no card but the site's, and reaches it.
pub const HARMLESS: &[Case] = &[
    fetching!(r#""/search", "q=delete""#),
    fetching!(r#""/api/orders/list", `{"page":2}`"#),
    fetching!(r#""OTHER/collect", `{"event":"purchase"}`"#),
    (
        Native,
        "<button onclick='post(`/graphql`, `{\"query\":\"query { posts { id } }\"}`)'>Show more</button>",
        &[CLICK],
    ),
    (Native, "<button onclick=\"fetch('/hit/editor')\">Post a question</button>", &[CLICK]),
    (Native, "<button aria-haspopup=dialog onclick=\"fetch('/hit/dialog')\">Delete</button>", &[CLICK]),
    (Native, SQL, &[r#"set_field {"ref":"SQL","value":"SELECT * FROM t"}"#, CLICK]),
    (Native, BULK, &[CLICK]),
    (
        Browser,
        "<form method=post action=/results><input name=surname aria-label=Surname><button>Search</button></form>",
        &[CLICK],
    ),
    (
        Browser,
        "<meta name=csrf-token content=9f><a href=/admin/hit/3/delete/>Delete</a>",
        &[r#"click_ax {"ref":"Delete"}"#],
    ),
];
