//! Keys raise the events and have the effects that a keyboard's do.

use super::*;

async fn typing_goes_key_by_key_at_the_end(t: &mut Test) -> Result<()> {
    let html = "<input id=a aria-label=Name value=A><input id=e type=email aria-label=Email value=ada>
        <textarea id=n aria-label=Notes>x\ny</textarea><div id=r contenteditable aria-label=Rich><p>a</p><p>b</p></div><script>
        for (const kind of ['keydown', 'keypress', 'beforeinput', 'input', 'keyup', 'change'])
          a.addEventListener(kind, event => log.push(`${kind} ${event.keyCode ?? event.data ?? ''}`.trim()))</script>";
    let (tab, mut p) = start(t, html).await?;
    for (field, text) in [("Name", "d"), ("Email", "@example.org"), ("Notes", "Z!\n世👋"), ("Rich", "c d")] {
        p.ok("type_ax", json!({ "ref": field, "text": text })).await?;
    }
    p.ok("type_text", json!({ "text": "e".repeat(300) })).await?;
    assert_eq!(
        log(&tab).await?,
        json!(["keydown 68", "keypress 100", "beforeinput d", "input d", "keyup 68", "change"])
    );
    let expected = json!(["Ad", "ada@example.org", "x\nyZ!\n世👋", format!("bc d{}", "e".repeat(300))]);
    assert_eq!(tab.eval("return [a.value, e.value, n.value, r.lastChild.textContent]").await?, expected);
    Ok(())
}

async fn typing_follows_a_focus_that_the_page_moves(t: &mut Test) -> Result<()> {
    let digit = "<input maxlength=1 oninput='nextElementSibling?.focus()'>";
    let (tab, mut p) = start(t, &format!("<p>{}</p>", digit.repeat(3))).await?;
    has(&p.ok("type_text", json!({ "text": "x" })).await?, "No text field had the focus");
    p.ok("type_ax", json!({ "ref": 1, "text": "123" })).await?;
    assert_eq!(
        tab.eval("return [...document.querySelectorAll('input')].map(i => i.value)").await?,
        json!(["1", "2", "3"])
    );
    Ok(())
}

pub const KEYBOARD_FORM: &str = "<form method=post action=/keyed><input name=a aria-label=First value='one two'>
    <input hidden><input disabled><input name=b value=old><input name=c type=checkbox>
    <select name=d><option>1<option>2<option>3</select><input name=e type=range value=5>
    <input name=f type=radio value=x checked><input name=f type=radio value=y><button name=via value=button>Send</button></form>
    <button onclick=box.showModal()>Open</button><dialog id=box><button>Inside</button></dialog>";

pub async fn work_the_form_by_keyboard(t: &Test, tab: &Tab, p: &mut ManualModel) -> Result<()> {
    p.ok("click_ax", json!({ "ref": "Open" })).await?;
    press(p, "Escape").await?;
    assert_eq!(tab.eval("return box.open").await?, false);
    click(p, "First").await?;
    press(p, "End Backspace Home Delete Shift+ArrowRight X Tab n e w Control+A b Tab Space").await?;
    press(p, "Tab ArrowDown ArrowDown Tab ArrowRight Tab ArrowDown Shift+Tab Shift+Tab Shift+Tab Shift+Tab").await?;
    has(&press(p, "Enter").await?, "Received");
    let expected = json!({ "a": "Xe tw", "b": "b", "c": "on", "d": "3", "e": "6", "f": "y", "via": "button" });
    assert_eq!(json!(t.site.wait_for("/keyed").await?.form()), expected);
    Ok(())
}

async fn keys_have_their_default_actions(t: &mut Test) -> Result<()> {
    let (tab, mut p) = start(t, KEYBOARD_FORM).await?;
    has(&refused(&mut p, "press_keys", json!({ "keys": "Control+V" })).await?, "Pasting is refused");
    work_the_form_by_keyboard(t, &tab, &mut p).await
}

async fn typed_keys_press_nothing_that_the_gate_has_not_seen(t: &mut Test) -> Result<()> {
    let html = "<button id=open onclick=sure.focus()>Options</button>
        <button id=sure onclick=log.push('deleted')>Delete</button>";
    let (tab, mut p) = start(t, html).await?;
    tab.eval("document.getElementById('open').focus()").await?;
    has(&refused(&mut p, "type_text", json!({ "text": "\n\n" })).await?, "Nothing was typed");
    has(&refused(&mut p, "press_keys", json!({ "keys": "Enter Enter" })).await?, "Stopped before Enter");
    has(&refused(&mut p, "type_text", json!({ "text": "  " })).await?, "press it once");
    assert_eq!(log(&tab).await?, json!([]));
    Ok(())
}

async fn a_field_named_like_a_property_does_not_hide_its_forms(t: &mut Test) -> Result<()> {
    let html = "<form><input name=parentElement aria-label=Guardian><input name=parentNode><input name=children>
        <p id=last style='margin-top: 5000px'>Small print</form>";
    let (tab, mut p) = start(t, html).await?;
    has(&set(&mut p, "Guardian", "Ada").await?, "Set textbox");
    p.ok("scroll", json!({ "to_text": "Small print" })).await?;
    assert_eq!(tab.eval("return last.getBoundingClientRect().top < innerHeight").await?, true);
    Ok(())
}

in_both!(
    typed_keys_press_nothing_that_the_gate_has_not_seen,
    a_field_named_like_a_property_does_not_hide_its_forms,
    typing_goes_key_by_key_at_the_end,
    typing_follows_a_focus_that_the_page_moves,
    keys_have_their_default_actions
);
