//! `set_field` makes any field hold a value, or says what it can hold.

use super::*;

pub async fn fill_in_every_kind(t: &Test, p: &mut ManualModel) -> Result<()> {
    for (field, value) in [
        ("Name", "Ada 世界 👋"),
        ("Email", "ada@example.org"),
        ("Password", "open sesame"),
        ("Notes", "one\ntwo"),
        ("Count", "12"),
        ("Phone", "5551234"),
        ("Day", "2030-12-31"),
        ("Level", "7"),
        ("Gift wrap", "true"),
        ("Gift wrap", "true"),
        ("News", "false"),
        ("Large", "true"),
        ("Country", "canada"),
        ("Colours", "Green"),
        ("Ship to", "Canada"),
        ("City", "Paris"),
        ("Volume", "25"),
    ] {
        set(p, field, value).await?;
    }
    click(p, "Save").await?;
    let expected = json!({
        "name": "Ada 世界 👋", "email": "ada@example.org", "password": "open sesame", "notes": "one\r\ntwo",
        "count": "12", "phone": "555-1234", "day": "2030-12-31", "level": "7", "fixed": "fixed", "gift": "on",
        "size": "l", "country": "ca", "colours": "Green", "ship": "Canada", "city": "Paris, France",
        "city_picked": "Paris, France", "volume": "25",
    });
    assert_eq!(json!(t.site.wait_for("/saved").await?.form()), expected);
    Ok(())
}

async fn every_kind_of_field_is_set(t: &mut Test) -> Result<()> {
    let tab = t.open("/acting/fields.html").await?;
    fill_in_every_kind(t, &mut t.drive(&tab, Mode::Act).await?).await
}

async fn a_value_that_does_not_fit_is_an_error_that_says_what_would(t: &mut Test) -> Result<()> {
    let tab = t.open("/acting/fields.html").await?;
    let mut p = t.drive(&tab, Mode::Act).await?;
    for (field, value, expected) in [
        ("Country", "Peru", r#"Options: "Choose", "Brazil", "Canada"."#),
        ("Ship to", "Peru", r#"Options: "Brazil", "Canada", "Chile"."#),
        ("Day", "next Friday", "2030-12-31"),
        ("Level", "70", "holds \"10\""),
        ("Fixed", "other", "read-only"),
        ("Locked", "true", "did not go on"),
        ("News", "perhaps", "true or false"),
        ("Save", "x", "not a field"),
        ("Password", "much too long for it", "does not hold that"),
        ("City", "Par", r#"Options: "Paris, France", "Parma, Italy"."#),
    ] {
        let reason = refused(&mut p, "set_field", json!({ "ref": field, "value": value })).await?;
        has(&reason, expected);
        lacks(&reason, "much too");
    }
    assert_eq!(tab.eval("return [form.day.value, form.country.value]").await?, json!(["2020-01-01", ""]));
    Ok(())
}

async fn an_editor_that_repaints_late_gets_the_text_once(t: &mut Test) -> Result<()> {
    let html = "<div id=editor contenteditable aria-label=Body>old text</div><script>
        var model = 'old text';
        editor.addEventListener('beforeinput', event => {
          event.preventDefault();
          const kept = getSelection().toString() == editor.textContent ? '' : model;
          model = kept + (event.data ?? '');
          log.push(event.inputType);
          setTimeout(() => { editor.textContent = model; getSelection().collapse(editor, editor.childNodes.length) }, 50);
        })</script>";
    let (tab, mut p) = start(t, html).await?;
    has(&set(&mut p, "Body", "Hello 世界 👋").await?, "Hello 世界 👋");
    assert_eq!(tab.eval("return [model, log]").await?, json!(["Hello 世界 👋", ["insertText"]]));
    p.ok("type_ax", json!({ "ref": "Body", "text": " again" })).await?;
    assert_eq!(tab.eval("return model").await?, "Hello 世界 👋 again");
    Ok(())
}

async fn plain_editors_take_lines_and_are_cleared(t: &mut Test) -> Result<()> {
    let html = "<div id=plain contenteditable aria-label=Plain><p>old</p><p>lines</p></div>
        <div id=pasted contenteditable aria-label=Pasted
          onpaste=\"log.push(innerText = event.clipboardData.getData('text/plain')); return false\">old</div>";
    let (tab, mut p) = start(t, html).await?;
    set(&mut p, "Plain", "one\ntwo").await?;
    assert_eq!(tab.eval("return plain.innerText.trim().split(/\\n+/)").await?, json!(["one", "two"]));
    set(&mut p, "Plain", "").await?;
    assert_eq!(tab.eval("return plain.textContent").await?, "");
    set(&mut p, "Pasted", "one\ntwo").await?;
    assert_eq!(log(&tab).await?, json!(["one\ntwo"]));
    Ok(())
}

async fn a_field_can_send_its_form_and_leave_the_page(t: &mut Test) -> Result<()> {
    let html = "<form method=post action=/searched><input name=q aria-label=Query></form>
        <form method=post action=/sorted><select name=by aria-label=Sort onchange=form.submit()><option>Date<option>Price</select></form>";
    let (_, mut p) = start(t, html).await?;
    has(&p.ok("set_field", json!({ "ref": "Query", "value": "oars", "submit": true })).await?, "Received");
    p.ok("go_back", json!({})).await?;
    has(&set(&mut p, "Sort", "Price").await?, "Received");
    let sent: Vec<_> = t.site.posts().iter().map(|post| json!(post.form())).collect();
    assert_eq!(sent, [json!({ "q": "oars" }), json!({ "by": "Price" })]);
    Ok(())
}

async fn lists_and_sliders_that_hide_their_real_parts_are_set(t: &mut Test) -> Result<()> {
    let html = "<style>[aria-expanded=false] + ul { opacity: 0; pointer-events: none } .row { cursor: pointer }</style>
        <button role=combobox aria-label=Faded aria-expanded=false aria-controls=faded onclick='ariaExpanded = true'>None</button>
        <ul id=faded onclick='log.push(previousElementSibling.textContent = event.target.textContent)'><li role=option>Peru<li role=option>Canada</ul>
        <button id=second role=combobox aria-label=Virtual aria-controls=standins onclick='popup.hidden = false'>None</button>
        <div id=popup hidden style='position: absolute' onclick='log.push(second.textContent = event.target.textContent); hidden = true'>
          <div id=standins role=listbox style='height: 0; width: 0; overflow: hidden'><div role=option>pe</div></div>
          <div class=row>Peru</div><div class=row>Chile</div></div>
        <p><span style='position: relative; display: block; width: 20px; height: 20px'><input type=range aria-label=Thumb
          oninput='log.push(value)' style='position: absolute; width: 100%; margin: 0; clip: rect(0 0 0 0)'></span>";
    let (tab, mut p) = start(t, html).await?;
    for (field, value) in [("Faded", "Canada"), ("Virtual", "Chile"), ("Thumb", "30")] {
        set(&mut p, field, value).await?;
    }
    assert_eq!(log(&tab).await?, json!(["Canada", "Chile", "30"]));
    Ok(())
}

in_both!(
    lists_and_sliders_that_hide_their_real_parts_are_set,
    every_kind_of_field_is_set,
    a_value_that_does_not_fit_is_an_error_that_says_what_would,
    an_editor_that_repaints_late_gets_the_text_once,
    plain_editors_take_lines_and_are_cleared,
    a_field_can_send_its_form_and_leave_the_page,
);
