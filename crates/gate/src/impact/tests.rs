//! One line for each request or step, with what it does.

use super::{Gesture, Impact, Request, Step};
use host::{RequestBody, RequestKind};
use proptest::prelude::*;
use protocol::cards::Consequence::*;
use protocol::submission::{FormField, SubmissionPreview, Trigger};
use url::Url;

use Impact::{Change, Harmless, Irreversible};

/// From a line such as `POST /path body`.
fn request(line: &str) -> Request {
    let mut parts = line.splitn(3, ' ');
    let (method, path, body) = (parts.next().unwrap(), parts.next().unwrap(), parts.next().unwrap_or_default());
    let url = Url::parse("https://app.test").unwrap().join(path).unwrap();
    Request { kind: RequestKind::Script, ..Request::new(method, url, &[], &RequestBody::Bytes(body.into())) }
}

fn press(name: &str) -> Step {
    Step { gesture: Gesture::Press, role: "button".into(), name: name.into(), ..Step::default() }
}

fn with(step: Step, edit: impl FnOnce(&mut SubmissionPreview)) -> Step {
    let mut page = step.page.clone();
    edit(&mut page);
    Step { page, ..step }
}

fn link(name: &str, path: &str, page_has_token: bool) -> Step {
    let address = format!("https://app.test{path}");
    let page = SubmissionPreview { trigger: Trigger::Link, address, page_has_token, ..SubmissionPreview::default() };
    Step { role: "link".into(), page, ..press(name) }
}

/// Each field is `kind name=value`, with a star after the kind if it was edited.
fn form(button: &str, path: &str, fields: &[&str]) -> Step {
    let field = |text: &&str| {
        let (kind, (name, value)) =
            text.split_once(' ').map(|(kind, rest)| (kind, rest.split_once('=').unwrap())).unwrap();
        let (value, is_edited) = (Some(value.to_owned()), kind.ends_with('*'));
        let shown = value.clone().filter(|_| kind != "hidden");
        FormField { name: name.into(), kind: kind.replace('*', ""), shown, value, is_edited, ..FormField::default() }
    };
    with(press(button), |page| {
        (page.trigger, page.method, page.address) =
            (Trigger::SubmitButton, "post".into(), format!("https://app.test{path}"));
        page.fields = fields.iter().map(field).collect();
    })
}

#[track_caller]
fn check_requests(expected: Impact, lines: &[&str]) {
    let step = press("Går");
    let judged = lines.iter().map(|line| (line, Impact::of_request(&request(line), Some(&step))));
    assert_eq!(judged.filter(|(_, impact)| *impact != expected).collect::<Vec<_>>(), [], "expected {expected:?}");
}

#[track_caller]
fn check_steps(expected: Impact, steps: &[Step]) {
    let judged = steps.iter().map(|step| (&step.name, &step.page.address, Impact::of_step(step)));
    assert_eq!(judged.filter(|(.., impact)| *impact != expected).collect::<Vec<_>>(), [], "expected {expected:?}");
}

#[test]
fn requests_that_only_read_are_harmless_whatever_their_method() {
    check_requests(
        Harmless,
        &[
            "GET /inbox?page=2",
            "GET /docs/delete",
            "GET /blog/2024/how-to-delete-your-account",
            "GET /img/12/delete.png",
            "GET /search?q=delete+everything&token=abc",
            "GET /posts?deleted=1&ids=4",
            "GET /post.php?post=4&action=edit&_wpnonce=9f",
            "GET /block/123",
            "POST /api.php action=validatepassword&password=x",
            "POST /?dump= format=sql",
            "GET /questions/12345/remove-duplicates",
            "GET /mail/trash?token=abc",
            r#"POST /api/getPurchaseHistory {"year":2026}"#,
            r#"POST /posts/search {"status":"published"}"#,
            r#"POST /search {"query":"truncate string"}"#,
            r#"POST /graphql {"operationName":"FeedQuery","extensions":{}}"#,
            "GET /pay/12",
            "OPTIONS /files/12/delete",
            "POST /search q=delete",
            "POST /results q=boats&page=2&csrf_token=x",
            r#"POST /api/orders/list {"page":2,"status":"open"}"#,
            r#"POST /api/getInvoices {"year":2026}"#,
            r#"POST /graphql {"query":"query More($n: Int = 3) { posts(after: \"mutation {\") { id deleteUrl } }"}"#,
            r#"POST /graphql [{"query":"{ me { id } }"},{"query":"fragment A on B { c } query { ...A }"}]"#,
            r#"POST /analytics/events {"event":"purchase","action":"delete"}"#,
            "POST /ajax.php action=heartbeat&screen_id=post",
            "POST /db query=SELECT+'drop+table+t'+FROM+t",
            r#"POST /db {"sql":"/* drop table t; */ with a as (select 1) select * from a"}"#,
        ],
    );
}

#[test]
fn a_write_that_says_nothing_worse_is_a_change() {
    check_requests(
        Change,
        &[
            "POST /x",
            r#"POST /card {"limit":5000}"#,
            "POST /tickets/list?page=2 action=ship&id=4",
            "POST /checkout terms=on",
            r#"POST /api/comments {"postId":5,"page":2}"#,
            "POST /api/getOrCreateDraft",
            "POST /patients/4/vitals pulse=60",
            "POST /products type=download",
            "POST /notes page=5&text=Hello",
            r#"PUT /notes/4 {"text":"Delete the old files, then send the invoice"}"#,
            "PUT /search/4 q=boats",
            r#"POST /api/list {"name":"Groceries"}"#,
            "POST /searches name=Mine&q=boats",
            "POST /search/save q=boats",
            r#"POST /events {"title":"Regatta"}"#,
            "POST /trash/5/restore",
            "DELETE /cart/items/3",
            "POST /cart/remove id=3",
            "POST /settings send_newsletter=1&delete=0&block_size=4&post=12",
            "POST /notes text=Select+a+colour+from+the+list",
            "POST /notes text=Drop+me+a+line",
            "POST /db query=INSERT+INTO+t+VALUES+(1)",
            "POST /db query=SELECT+1;+VACUUM",
            "POST /queries/save query=SELECT+1",
            "POST /login/password password=x",
            "POST /signup email=a&new_password=x",
            r#"POST /graphql {"query":"mutation { renameFile(name: \"delete\") { deleted } }"}"#,
            "GET /comment.php?action=approvecomment&c=1&_wpnonce=9f",
            "GET /logout?token=abc",
        ],
    );
}

#[test]
fn a_request_says_what_cannot_be_undone() {
    check_requests(
        Irreversible(Delete),
        &[
            "DELETE /files/12",
            "POST /node/4 form_id=article_delete_form",
            "DELETE /files/cache-design.docx",
            "DELETE /session/5/files/3",
            "POST https://analytics.test/index.php?method=SitesManager.deleteSite",
            r#"POST /api/query {"query":"SET FOREIGN_KEY_CHECKS=0; DROP TABLE t"}"#,
            "POST /db query=--note%0ADROP+TABLE+t",
            "POST /db query=%23note%0ADROP+TABLE+t",
            "POST /files/12 _method=delete",
            "POST /files/12/destroy",
            "POST /delete/12",
            "POST /index.php?route=account/delete",
            "POST /list action=delete_selected&id=1",
            "POST /list bulk_action2=trash",
            "POST /?table=t drop=Usu%C5%84",
            "POST /search truncate=1&q=x",
            r#"POST /rpc {"method":"files.deleteMany","params":[1]}"#,
            r#"PATCH /posts/4 {"status":"trash"}"#,
            "POST /account/close",
            "POST /x --b\r\nContent-Disposition: form-data; name=\"op\"\r\n\r\npurge\r\n--b--\r\n",
            "POST /db query=select+1;+drop+table+t",
            "POST /db query=select+'a%5C';+drop+table+t;+--+'",
            "POST /db query=/*!50000+DROP+TABLE+t+*/",
            "POST /db text=DELETE+FROM+t",
            r#"POST /graphql {"query":"query A { a } mutation B { gone: removeRepository(id: 1) { id } }"}"#,
            "GET /items/3/delete",
            "GET /delete.php?id=3",
            "GET /list?delete=3",
            "GET /account/close?confirm=1",
            "GET /comment.php?action=deletecomment&c=1&_wpnonce=9f",
        ],
    );
    check_requests(
        Irreversible(Pay),
        &["POST /checkout/charge", "POST /orders", "POST /api/placeOrder", "POST /v1/refunds"],
    );
    check_requests(
        Irreversible(Send),
        &["POST /messages/send", "POST /rooms/4/messages text=Hi", "POST /?_action=send"],
    );
    check_requests(
        Irreversible(Publish),
        &["POST /pages/3/unpublish/", "POST /edit action-publish=1", "POST /posts/1/comments"],
    );
    check_requests(Irreversible(Merge), &["PUT /pulls/7/merge"]);
    check_requests(Irreversible(Invite), &["POST /teams/2/invitations", "POST /users/new send_invite=1"]);
    check_requests(Irreversible(Block), &["POST /users/4/block", "POST /index.php?title=Special:Block/Ada"]);
    check_requests(
        Irreversible(Credentials),
        &[
            "POST /Special:ChangeEmail",
            "PUT /me/password",
            "POST /x new_password1=a",
            r#"PATCH /me {"email":"a@b.test"}"#,
        ],
    );
    check_requests(
        Irreversible(Permissions),
        &["PUT /users/4/roles", "POST /users new_role=admin", "POST /db sql=GRANT+ALL+ON+t+TO+u"],
    );
}

#[test]
fn a_header_can_make_a_write_worse_and_never_harmless() {
    let overridden = |method: &str| {
        let headers = [("X-HTTP-Method-Override".to_owned(), method.to_owned())];
        let url = Url::parse("https://app.test/posts/4").unwrap();
        Impact::of_request(&Request::new("POST", url, &headers, &RequestBody::Bytes(Vec::new())), None)
    };
    assert_eq!(["DELETE", "GET"].map(overridden), [Irreversible(Delete), Change]);
}

#[test]
fn a_body_that_was_not_read_whole_is_not_vouched_for_by_its_start() {
    let url = Url::parse("https://app.test/db").unwrap();
    let partial = Request::new("POST", url, &[], &RequestBody::Partial(b"query=SELECT+1".into()));
    assert_eq!(Impact::of_request(&partial, None), Change);
}

#[test]
fn a_name_is_asked_about_before_the_click() {
    let names = |names: &str| names.split('|').map(press).collect::<Vec<_>>();
    check_steps(Irreversible(Pay), &names("Pay $12.00|Place your order|Confirm and pay|Buy now|立即支付 ¥1,299.00"));
    check_steps(
        Irreversible(Delete),
        &names("Yes, delete it|Permanently delete|trash icon|Close my account|Konto löschen"),
    );
    check_steps(Irreversible(Send), &names("Send|send icon|Envoyer"));
    check_steps(Irreversible(Publish), &names("Save & publish|Post comment|Yes, unpublish it"));
    check_steps(
        Harmless,
        &names(
            "Submit|Save|Search|Sign in|Add to cart|Checkout|Remove filter|Delete filter|Payment methods|Sender|\
             Deleted items|Order history|Cancel|Confirm|Close|Next post|Post a question|×|",
        ),
    );
    let passive = |role: &str, name| Step { role: role.into(), ..press(name) };
    let opener = with(press("Delete"), |page| page.opens_popup = true);
    check_steps(Harmless, &[passive("textbox", "Post code"), passive("radio", "Pay later"), opener]);
}

#[test]
fn a_link_that_deletes_is_told_from_one_that_leads_to_a_form() {
    check_steps(
        Irreversible(Delete),
        &[
            link("Delete", "/x?op=3", false),
            link("Poista", "/items/3/delete/", false),
            link("Poista", "/items/delete/3", true),
            link("Poista", "/todo/3/delete/", true),
            link("Poista", "/files.php?action=delete&file=report.pdf", true),
            link("Poista", "/items/3/delete", true),
            link("Poista", "/post.php?post=3&action=trash&_wpnonce=9f", true),
            with(link("Poista", "/items/3", true), |page| page.method = "delete".into()),
        ],
    );
    check_steps(
        Harmless,
        &[
            link("Delete", "/admin/pages/3/delete/", true),
            link("Delete", "/index.php?title=Boats&action=delete", true),
            link("Post office", "/offices", false),
            link("Trash", "/mail/trash", false),
            link("Delete your account - Help", "/answer/32046", false),
            link("Block this user", "/Special:Block/Ada", true),
        ],
    );
}

#[test]
fn a_form_is_judged_by_its_fields_and_its_button() {
    check_steps(
        Harmless,
        &[
            form("Hae", "/", &["search* q=boats", "hidden csrf=x"]),
            form("Search", "/", &["text* surname=Lovelace"]),
            form("Muokkaa", "/", &["submit edit=x", "checkbox* rows[]=1"]),
            form("Esikatsele", "/?action=submit", &["submit wpPreview=x", "textarea* text=Hello"]),
            form("Suorita", "/", &["textarea query=", "pre* =SELECT 1"]),
        ],
    );
    check_steps(
        Change,
        &[
            form("Save", "/search", &["text* q=boats"]),
            form("Tallenna", "/", &["submit edit=x", "checkbox* news=1"]),
            form("Save", "/account", &["text* name_email-first_name=Ada"]),
            form("Apply", "/list", &["select-one* what=Archive"]),
            form("Save", "/profile", &["email email=a@b.test", "text* bio=Sails"]),
            form("Sign in", "/session", &["email* email=a@b.test", "password* password=x"]),
        ],
    );
    check_steps(
        Irreversible(Delete),
        &[
            form("Search", "/files/delete", &["text* q=boats"]),
            form("Apply", "/list", &["select-one* what=Delete permanently"]),
            form("x", "/table", &["image drop_col[4]="]),
            form("Tallenna", "/edit", &["textarea* text="]),
            form("Suorita", "/", &["textarea query=", "pre* =DROP TABLE t"]),
            with(form("Jatka", "/x", &[]), |page| page.identifiers = "btn js-delete-row".into()),
        ],
    );
    check_steps(
        Irreversible(Credentials),
        &[
            form("Save", "/profile", &["email* email=a@b.test"]),
            form("OK", "/x", &["password* pass1=x", "password* retype=x"]),
        ],
    );
    let by_get =
        with(form("Vaihda", "/users", &["hidden nonce=9f", "select-one* new_role=admin"]), |page| page.method.clear());
    check_steps(Irreversible(Permissions), &[form("Save", "/users/4", &["checkbox* is_superuser=on"]), by_get]);
}

#[test]
fn the_words_around_a_control_settle_what_a_request_leaves_open() {
    let in_dialog =
        |name, text: &str| with(press(name), |page| (page.is_in_dialog, page.surroundings) = (true, text.into()));
    let question = "Delete all 14 invoices? This cannot be undone.";
    check_steps(Irreversible(Delete), &[in_dialog("OK", question)]);
    check_steps(Harmless, &[in_dialog("Cancel", question), in_dialog("OK", "Save this post?")]);

    let confirming = |message: &str| Step { gesture: Gesture::Confirm(message.into()), ..press("Siivoa") };
    let review = with(press("Continue"), |page| page.surroundings = "Your card will be charged €412.00.".into());
    let cases = [
        (press("×"), Irreversible(Delete)),
        (link("Pay now", "/shop#pay", false), Irreversible(Pay)),
        (link("Buy a boat", "/boats", false), Change),
        (press("Post a question"), Irreversible(Publish)),
        (review, Irreversible(Pay)),
        (confirming("Oletko varma?"), Irreversible(Unspecified)),
        (confirming("Save your changes?"), Change),
        (in_dialog("Cancel", question), Change),
        (Step { gesture: Gesture::Choose("Delete".into()), ..Step::default() }, Irreversible(Delete)),
    ];
    for (step, expected) in cases {
        assert_eq!(Impact::of_request(&request("POST /x"), Some(&step)), expected, "{step:?}");
        assert_eq!(Impact::of_request(&request("POST /search q=a"), Some(&step)), Harmless, "{step:?}");
    }
}

#[test]
fn permissions_are_known_however_their_fields_are_filled() {
    let group = form("Save", "/group/1/change/", &["text* name=Crew", "select-multiple permissions="]);
    let after = |used: &str| Step { used_before: vec![used.into()], ..group.clone() };
    let member = |field| form("Save", "/crew/edit", &[field]);
    check_steps(
        Irreversible(Permissions),
        &[
            after("Valitse kaikki id_permissions_add_all"),
            member("checkbox* is_admin=y"),
            member("checkbox* group-administrator=1"),
            member("select-one* role=Admin"),
        ],
    );
    check_steps(Change, &[after("Name"), member("select-one* role=Cook")]);
    let unticked = with(form("Save", "/user/4", &["checkbox* is_active="]), |page| page.fields[0].value = None);
    check_steps(Irreversible(Block), &[unticked]);
}

#[test]
fn a_draft_goes_with_a_save_and_a_heading_posts_nothing() {
    let after = |name, line| Impact::of_request(&request(line), Some(&press(name)));
    assert_eq!(
        ["Confirm changes", "Discard"].map(|name| after(name, "DELETE /drafts/4")),
        [Change, Irreversible(Delete)]
    );
    assert_eq!(after("POST /boats Add a boat", "POST /boats"), Change);
}

#[test]
fn closing_a_banner_deletes_nothing() {
    let elsewhere = Request { is_to_another_site: true, ..request("POST /v1/t") };
    assert_eq!([request("POST /consent"), elsewhere].map(|it| Impact::of_request(&it, Some(&press("×")))), [Change; 2]);
}

#[test]
fn only_a_path_about_cookies_records_consent() {
    let records = |line| super::records_consent(&request(line));
    for line in
        ["POST /consent", "POST /request/v1/consentreceipts", "PUT /api/cookie-settings", "POST /choice/gdpr/13"]
    {
        assert!(records(line), "{line}");
    }
    for line in [
        "POST /profile?consent=1 cookies=no",
        "POST /consent/../profile",
        "POST /oauth2/consent",
        "DELETE /cookies/5",
        "POST /gdpr/delete-account",
        "POST /consent action=delete",
    ] {
        assert!(!records(line), "{line}");
    }
    assert!(!super::records_consent(&Request { kind: RequestKind::Document, ..request("POST /consent") }));
}

#[test]
fn a_retry_has_the_signature_of_its_first_try() {
    let signature = |line| request(line).signature();
    assert_eq!(signature("POST /ajax?t=1 action=save&nonce=a"), signature("POST /ajax?t=2 nonce=b&action=save"));
    assert_ne!(signature("POST /ajax action=save"), signature("POST /ajax action=delete"));
}

#[test]
fn a_card_shows_no_password_or_token() {
    for line in [
        r#"POST /x?_wpnonce=hidden {"user":{"wpPassword":"hidden","name":"Ada"},"card":{"number":"hidden"}}"#,
        r#"POST /x name=Ada&data={"password":"hidden"}"#,
        "POST /x?name=Ada <login> <password>hidden</password></login>",
    ] {
        let shown = format!("{:?}", request(line).details());
        assert!(shown.contains("Ada") && !shown.contains("hidden"), "{shown}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_makes_a_delete_less_than_a_change(
        name in "(query|sql|action|é)?",
        text in r#"(\{|\}|"|'|\\|é|世|#|/\*|\*/|/\*!|-- |;|\n|query|select|drop table| ){0,24}"#,
    ) {
        let url = Url::parse("https://app.test/files/12").unwrap();
        for body in [RequestBody::Fields(vec![(name, text.clone())]), RequestBody::Bytes(text.into())] {
            let request = Request::new("DELETE", url.clone(), &[], &body);
            prop_assert!(Impact::of_request(&request, None) >= Change);
            prop_assert!(request.signature().starts_with("DELETE"));
        }
    }
}

#[test]
fn a_redirect_tells_a_link_that_acts_from_one_that_leads_somewhere() {
    let acts = |[from, link, to]: [&str; 3]| {
        let [from, link, to] = [from, link, to].map(|path| format!("https://shop.test{path}").parse().unwrap());
        crate::acts_and_redirects(&from, &link, &to)
    };
    for hops in [
        ["/ropes", "/panier/ajouter/7", "/ropes?ok=1"],
        ["/ropes", "/cart/add/7", "/cart"],
        ["/index.php?p=ropes", "/index.php?korb=7", "/index.php?p=ropes"],
        ["/index.php?p=ropes", "/index.php?action=add&id=7", "/index.php?p=cart"],
    ] {
        assert!(acts(hops), "{hops:?}");
    }
    for hops in [
        ["/dashboard", "/", "/dashboard"],
        ["/admin/", "/admin", "/admin/"],
        ["/customers", "/customers/add", "/customers/new"],
        ["/list", "/search?q=rope", "/list?q=rope"],
        ["/login", "/members", "/login?next=/members"],
        ["/ropes", "/cart/add/7", "/accounts/login/"],
        ["/admin/pages/3/", "/admin/pages/3/add_subpage/", "/admin/pages/add/home/page/3/"],
        ["/index.php?title=Main", "/index.php?title=Random", "/index.php?title=Paris"],
    ] {
        assert!(!acts(hops), "{hops:?}");
    }
}
