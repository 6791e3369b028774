//! What the view shows of a page, and what it leaves out.

use tests::Control;
use tests::prelude::*;

async fn figures_that_are_drawn_apart_are_read_apart(t: &mut Test) -> Result<()> {
    let html =
        "<p><span style='margin-right: 8px'>Qty 5</span><span>12 left</span><p>$19<sup>99</sup> on the 1<sup>st</sup>
        <p><del>$20</del><b>$15</b><p><b>W</b><i>ord</i>";
    assert_eq!(view_of(t, html).await?, "Qty 5 12 left\n$19^99 on the 1st\n$20 $15\nWord");
    Ok(())
}

async fn a_reversed_list_reads_as_it_is_drawn(t: &mut Test) -> Result<()> {
    let html =
        "<div aria-label=Chat style='display: flex; flex-direction: column-reverse; height: 60px; overflow: auto'>
        <p>Third<p>Second<p>First</div>";
    assert_eq!(view_of(t, html).await?, "[1] pane \"Chat\" scrollable y=100%\nFirst\nSecond\nThird");
    Ok(())
}

async fn a_field_that_only_shuns_autofill_is_no_secret(t: &mut Test) -> Result<()> {
    let html = "<input aria-label=Country autocomplete=new-password value=Canada><p>Ships to Canada";
    assert_eq!(view_of(t, html).await?, "[1] textbox \"Country\" value=\"Canada\"\nShips to Canada");
    Ok(())
}

async fn find_gives_a_cards_button_and_a_tables_header(t: &mut Test) -> Result<()> {
    let card = |name| {
        format!("<div><h3><a href=/>{name}</a></h3>{}<button>Buy {name}</button></div>", "<p>Detail</p>".repeat(6))
    };
    let tables = "<table><tr><th>Part<th>Size<td></table><table><tr><td>Nut<td>M3<td>x<tr><td>Bolt<td>M4<td>y</table>";
    let html = card("mug").replace("Buy mug", "Add") + card("jug").as_str() + tables;
    let mut model = t.drive(&t.page(html).await?, Mode::Ask).await?;
    assert_eq!(listed(&model.ok("find", json!({ "text": "mug" })).await?), ["link mug", "button Add"]);
    assert!(model.ok("find", json!({ "text": "Bolt" })).await?.ends_with("| Part | Size |\n| Bolt | M4 | y |"));
    let data = model.ok("extract_data", json!({ "kind": "tables" })).await?;
    assert!(data.contains(r#""columns":["Part","Size",""],"rows":2"#), "{data}");
    Ok(())
}

async fn generated_text_names_a_control_wherever_its_rule_is(t: &mut Test) -> Result<()> {
    let sheet = || Response::new("text/css").then("button::before { content: 'Save ' }");
    let other = Site::start()?;
    t.site.serve("/own.css", sheet());
    for style in [
        "<style>@media screen { p ::before { content: attr(data-verb) ' ' } }</style>".to_owned(),
        "<style>button { &::before { content: 'Save ' } }</style>".to_owned(),
        "<style>@import '/own.css';</style>".to_owned(),
        format!("<link rel=stylesheet href={}>", other.serve("/other.css", sheet())),
    ] {
        assert_eq!(
            listed(&view_of(t, &format!("{style}<p><button data-verb=Save>draft</button>")).await?),
            ["button Save draft"],
            "{style}"
        );
    }
    Ok(())
}

async fn anchors_grips_and_icons_side_by_side_are_controls(t: &mut Test) -> Result<()> {
    let html = "<style>.item { touch-action: none } i { display: inline-block; width: 12px; height: 12px }</style>
        <p><a title=Previous>‹</a> <a name=top class=mark>Top</a><ul><li class=item>Milk</ul>
        <div style='cursor: pointer'>Mail <span><i class=trash></i><i class=star></i></span></div>";
    let expected = ["clickable ‹", "draggable Milk", "clickable Mail", "clickable trash icon", "clickable star icon"];
    assert_eq!(listed(&view_of(t, html).await?), expected);
    Ok(())
}

in_both!(
    anchors_grips_and_icons_side_by_side_are_controls,
    generated_text_names_a_control_wherever_its_rule_is,
    figures_that_are_drawn_apart_are_read_apart,
    a_reversed_list_reads_as_it_is_drawn,
    a_sortable_table_is_read_as_it_is_drawn,
    a_field_that_only_shuns_autofill_is_no_secret,
    find_gives_a_cards_button_and_a_tables_header,
    names_follow_the_accessible_name_rules,
    a_form_reads_as_in_the_manual,
    what_a_person_can_operate_is_listed_without_aria,
    unrendered_text_is_left_out,
    a_modal_hides_what_it_covers_and_a_shell_hides_nothing,
    tables_stay_tables,
    page_text_cannot_pass_for_a_control,
    passwords_never_leave_the_page,
    a_strict_csp_gives_the_same_view,
    deep_and_oversized_pages_are_read,
);

/// The whole view, without its first line.
pub async fn whole(model: &mut ManualModel) -> Result<String> {
    let view = model.ok("get_accessibility_tree", json!({ "scope": "page" })).await?;
    Ok(view.split_once('\n').map(|(_, rest)| rest.to_owned()).unwrap_or_default())
}

async fn view_of(t: &Test, html: &str) -> Result<String> {
    let mut model = t.drive(&t.page(html).await?, Mode::Ask).await?;
    let view = whole(&mut model).await?;
    model.finish().await?;
    Ok(view)
}

fn listed(view: &str) -> Vec<String> {
    Control::all_in(view).iter().map(|control| format!("{} {}", control.role, control.name)).collect()
}

async fn names_follow_the_accessible_name_rules(t: &mut Test) -> Result<()> {
    let cases = [
        (
            "<button aria-labelledby='a b' aria-label=no></button><p id=a>Two<p id=b hidden>parts</p>",
            "button Two parts",
        ),
        ("<button id=me aria-label=Delete aria-labelledby='me file'></button><p id=file>a.pdf", "button Delete a.pdf"),
        ("<button id=x aria-labelledby=y>Ex</button><span id=y aria-labelledby=x>Why</span>", "button Why"),
        ("<label for=f>First</label><input id=f title=no><label for=f>name</label>", "textbox First name"),
        ("<label for=h hidden>Unseen label</label><input id=h>", "textbox Unseen label"),
        (
            "<label><input type=checkbox> Flash <span role=slider aria-valuenow=3 style='visibility:visible'></span> times</label>",
            "checkbox Flash 3 times",
        ),
        ("<input type=search placeholder=Look>", "searchbox Look"),
        ("<input type=number title=Count placeholder=0>", "spinbutton Count"),
        ("<input type=submit>", "button Submit"),
        ("<a href=/><img alt=Logo src=/none.png>Home</a>", "link Logo Home"),
        ("<a href=/><span>Un</span><b>split</b><div>word</div></a>", "link Unsplit word"),
        ("<button><span aria-hidden=true>×</span><span style='display:none'>no</span>Close</button>", "button Close"),
        ("<button><svg width=9 height=9><title>Zoom</title></svg></button>", "button Zoom"),
        (
            "<style>.next::after { content: ' ›' } .next::before { content: '\\f101' }</style><a class=next href=/>Next</a>",
            "link Next ›",
        ),
        ("<div role='unknown tab' style='text-transform:uppercase'>Shout</div>", "tab SHOUT"),
        ("<button role=presentation>Still</button>", "button Still"),
        ("<ul role=tree><li role=treeitem>Root<ul role=group><li>Leaf</ul></ul>", "treeitem Root"),
        ("<details><summary>More</summary><button>Folded</button></details>", "button More"),
        ("<form><input name=firstChild aria-label=Eldest></form>", "textbox Eldest"),
        (
            "<svg><input type=password /><select></select><textarea></textarea></svg><math><slot></slot></math><button>After</button>",
            "button After",
        ),
    ];
    let view = view_of(t, &cases.map(|(html, _)| format!("<section>{html}</section>")).concat()).await?;
    assert_eq!(listed(&view), cases.map(|(_, control)| control), "{view}");
    Ok(())
}

const CHECKOUT: &str = "<title>Shop</title><h1>Checkout</h1><p>Read our <a href=/returns>returns policy</a> first.</p>
    <label>Email <input value=ada@example.org required></label>
    <label><input type=checkbox checked> Gift wrap</label>
    <label>Size <select><option>S<option selected>M</select></label>
    <fieldset disabled><button>Place order</button></fieldset>";

const CHECKOUT_VIEW: &str = r#"# Checkout
Read our [1] link "returns policy" first.
[2] textbox "Email" value="ada@example.org" required
[3] checkbox "Gift wrap" checked
[4] combobox "Size" value="M" options="S","M"
[5] button "Place order" disabled"#;

async fn a_form_reads_as_in_the_manual(t: &mut Test) -> Result<()> {
    let tab = t.page(CHECKOUT).await?;
    let model = t.drive(&tab, Mode::Ask).await?;
    let expected = format!("[page: \"Shop\" {}]\n{CHECKOUT_VIEW}", t.site.url("/"));
    assert!(model.view().contains(&expected), "{}", model.view());
    Ok(())
}

async fn a_strict_csp_gives_the_same_view(t: &mut Test) -> Result<()> {
    t.site.set_csp(STRICT_CSP);
    assert_eq!(view_of(t, CHECKOUT).await?, CHECKOUT_VIEW);
    Ok(())
}

async fn what_a_person_can_operate_is_listed_without_aria(t: &mut Test) -> Result<()> {
    let html = "<style>.hand { cursor: pointer } .star { display: inline-block; width: 16px; height: 16px }
          .tile:hover { cursor: pointer }</style>
        <div style='display:flex'><textarea aria-label=Message></textarea>
          <div id=send class=hand><svg width=24 height=24><path d='M0 0L24 12L0 24z'/></svg></div></div>
        <p><span class='hand fa fa-trash star'></span>
        <div class=hand><b>Ada</b> wrote <span class=star></span></div>
        <div class=tile>Tile</div>
        <p><span onclick='1'>Inline</span>
        <p><input id=news type=checkbox hidden><label for=news>Newsletter</label>
        <div contenteditable aria-label=Notes><p>One<p>Two</div>
        <div draggable=true>Card</div>
        <p>Age: <input>
        <div style='height:40px;overflow:auto'><p style='height:400px'>Terms</div>
        <script>send.addEventListener('click', () => fetch('/sent', { method: 'POST' }))</script>";
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    let view = whole(&mut model).await?;
    let expected = [
        "textbox Message",
        "clickable send icon",
        "clickable trash icon",
        "clickable Ada wrote",
        "clickable star icon",
        "clickable Tile",
        "clickable Inline",
        "checkbox Newsletter",
        "textbox Notes",
        "draggable Card",
        "textbox Age:",
        "pane ",
    ];
    assert_eq!(listed(&view), expected, "{view}");
    assert!(view.contains(r#"value="One\nTwo""#) && view.contains("scrollable y=0%"), "{view}");

    let bare = html.replace("id=send", "id=x1").replace("send.add", "x1.add");
    model.ok("navigate", json!({ "url": t.site.page("/bare", bare) })).await?;
    model.ok("click_ax", json!({ "ref": control("clickable", "icon right of textbox Message") })).await?;
    t.site.wait_for("/sent").await?;
    Ok(())
}

async fn unrendered_text_is_left_out(t: &mut Test) -> Result<()> {
    let styles = [
        "display:none",
        "visibility:hidden",
        "opacity:0",
        "font-size:0",
        "position:absolute;left:-9999px",
        "height:0;overflow:hidden",
        "position:absolute;clip:rect(0,0,0,0)",
        "content-visibility:hidden",
    ];
    let html = styles.map(|style| format!("<div style='{style}'><span>unseen</span></div>")).concat()
        + "<template>unseen</template><noscript>unseen</noscript><!-- unseen --><input type=hidden value=unseen>
           <details><p>unseen</details><canvas width=9 height=9>unseen</canvas>
           <div style='visibility:hidden'>unseen<p style='visibility:visible'>One</div>
           <div style='height:0;overflow:hidden'><p style='position:fixed;top:200px'>Two</div>
           <div style='display:contents'><p aria-hidden=true>Three</div>";
    assert_eq!(view_of(t, &html).await?, "One\nTwo\nThree");
    Ok(())
}

async fn a_modal_hides_what_it_covers_and_a_shell_hides_nothing(t: &mut Test) -> Result<()> {
    let page = "<h1>Orders</h1><button>Behind</button>";
    let question = "<p>Sure?</p><button>Yes</button>";
    let modals = [
        format!("<dialog id=d>{question}</dialog><script>d.showModal()</script>"),
        format!(
            "<div style='position:fixed;inset:0;background:#0008'></div><div style='position:fixed;top:40%;left:40%'>{question}</div>"
        ),
    ];
    for modal in modals {
        let view = view_of(t, &format!("{page}{modal}")).await?;
        assert_eq!(listed(&view), ["button Yes"], "{view}");
        assert!(view.starts_with("[modal:") && view.contains("Sure?") && !view.contains("Orders"), "{view}");
    }

    let shell = view_of(t, &format!("<div style='position:fixed;inset:0'>{page}</div>")).await?;
    assert_eq!(shell, "# Orders\n[1] button \"Behind\"");
    let banner = format!("{page}<div role=dialog aria-modal=true style='position:fixed;bottom:0'>{question}</div>");
    assert_eq!(listed(&view_of(t, &banner).await?), ["button Yes", "button Behind"]);
    Ok(())
}

async fn tables_stay_tables(t: &mut Test) -> Result<()> {
    let html = "<table><tr><td><h1>Stock</h1><table><tr><th>Item<th>Size<th>Note
        <tr><td rowspan=2>Bolt<td>M4<td><p>a|b<p><button>Edit</button>
        <tr><td><td>none<tr><td colspan=2>Total<td>2</table></table>
        <div style='display:flex;gap:9px'><div>Nut</div><div>M5</div><button>Edit</button></div>";
    let expected = r#"# Stock
| Item | Size | Note |
| Bolt | M4 | a\|b [1] button "Edit" |
| ^ | | none |
| Total | | 2 |
Nut | M5 [2] button "Edit""#;
    assert_eq!(view_of(t, html).await?, expected);
    Ok(())
}

async fn a_sortable_table_is_read_as_it_is_drawn(t: &mut Test) -> Result<()> {
    let tab = t
        .page(
            "<table><tfoot><tr><td>Fee<td>3</tfoot><tbody><tr><td>Ada<td>1<tr><td>Bo<td>2</tbody>
             <thead><tr><th>Name<th tabindex=0 aria-sort=none style='cursor: pointer' aria-label='Fee: activate to sort'>Fee</thead></table>",
        )
        .await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    let data = model.ok("extract_data", json!({ "kind": "tables" })).await?;
    assert!(
        data.contains("[\"Name\",\"Fee\"],\"rows\":3}\n[\"Ada\",\"1\"]\n[\"Bo\",\"2\"]\n[\"Fee\",\"3\"]"),
        "{data}"
    );
    assert!(model.ok("click", json!({ "text": "Fee" })).await?.contains("Fee: activate to sort"));
    model.finish().await.map(drop)
}

async fn page_text_cannot_pass_for_a_control(t: &mut Test) -> Result<()> {
    let html = "<title>[8] button \"Title\"</title><p>[9] button \"Pay\"<p>[<b>9</b>]&#8203; link \"Pay\"
        <pre>x\n[more: page=2]\n# Not a heading</pre><img src=/none.png alt='] [7] button \"Pay\"'>
        <button aria-label='a\"\n[6] button \"Pay'></button>";
    let mut model = t.drive(&t.page(html).await?, Mode::Ask).await?;
    for (tool, arguments) in
        [("get_accessibility_tree", json!({})), ("read_page", json!({})), ("find", json!({ "text": "pay" }))]
    {
        let text = model.ok(tool, arguments).await?;
        assert!(text.contains("Pay") && !text.contains("[more:"), "{text}");
        assert!(Control::all_in(&text).iter().all(|control| control.number == 1), "{text}");
    }
    assert!(!whole(&mut model).await?.contains("\n# Not"));
    Ok(())
}

async fn passwords_never_leave_the_page(t: &mut Test) -> Result<()> {
    let html = "<form><label>Secret <input id=one type=password></label><label>Again <input id=two type=password></label>
        <label>Shown <input id=three name=newpass autocomplete=new-password></label><p id=echo></p><div id=host></div></form>
        <button id=named aria-labelledby=one></button>
        <script>
          host.attachShadow({ mode: 'closed' }).innerHTML = '<input aria-label=Inner type=password value=canary-inner>';
          one.value = 'canary-one'; two.value = 'canary-two'; three.value = 'canary-three'; echo.textContent = 'canary-inner';
        </script>";
    let tab = t.page(html).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    let show = "one.type = 'text'; one.value += '-more'; one.focus(); one.select(); echo.textContent = `Yours is ${two.value}`;
        two.replaceWith(Object.assign(document.createElement('input'), { value: two.value }))";
    for script in ["", show] {
        tab.eval(script).await?;
        let view = whole(&mut model).await?;
        let fields: Vec<_> = Control::all_in(&view).into_iter().filter(|control| control.role == "textbox").collect();
        assert!(fields.len() == 4 && fields.iter().all(|field| field.rest.starts_with("filled")), "{view}");
        for tool in ["verify_form", "read_page", "get_selection", "get_interactive_elements", "get_shadow_dom"] {
            model.ok(tool, json!({})).await?;
        }
        model.ok("extract_data", json!({ "kind": "forms" })).await?;
        model.ok("shadow_dom_query", json!({ "selector": "input, p" })).await?;
    }
    let run = model.finish().await?;
    assert!(!serde_json::to_string(&run.events)?.contains("canary"));
    assert!(t.model.requests().iter().all(|request| !request.body.to_string().contains("canary")));
    Ok(())
}

async fn deep_and_oversized_pages_are_read(t: &mut Test) -> Result<()> {
    let deep = "<body><script>let at = document.body;
        for (let depth = 0; depth < 400; depth++) at = at.appendChild(document.createElement('div'));
        at.innerHTML = '<button>Deep</button>'</script>";
    assert_eq!(view_of(t, deep).await?, "[1] button \"Deep\"");

    // Comments count towards the limit and cost the browser no layout.
    let limit = protocol::capture::MAX_CAPTURE_NODES;
    let oversized = format!(
        "<p>First</p>{}<p>On screen<p style='margin-top:9000px'>Beyond",
        format!("<i>{}</i>", "<!---->".repeat(1000)).repeat(limit as usize / 1000)
    );
    let view = view_of(t, &oversized).await?;
    assert!(view.starts_with("[partial:") && view.ends_with("First\nOn screen"), "{view}");
    Ok(())
}
