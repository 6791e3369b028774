//! `set_field` chooses from dropdowns that pages and libraries draw, and says when a value came out as another.

use super::*;
use std::time::Duration;

const PACKAGES: [&str; 4] = ["choices.js@11.2.4", "jquery@3.7.1", "select2@4.1.0", "tom-select@2.7.0"];

async fn a_dropdown_without_aria_is_set(t: &mut Test) -> Result<()> {
    let html = "<style>.pick, .list div { cursor: pointer } .pick { width: 120px }
          .list { position: absolute; width: 120px; max-height: 60px; overflow: auto; background: white }</style>
        <div><div>Channel</div><div id=channel class=pick onclick='channels.hidden = !channels.hidden'>Push ▾</div>
          <div id=channels class=list hidden></div></div>
        <p>Email</p><div id=app></div>
        <p><span class=pick onclick='log.push(`saved`)'>Save</span>
        <div class='pick dropdown' onclick='nextSibling.hidden = false'>More</div><div class=list hidden onclick='log.push(`deleted`)'><div>Delete account</div></div>
        <script>
          const options = labels => labels.split(',').map(label => `<div>${label}</div>`).join('');
          channels.innerHTML = options('Push,Email digest,SMS,Phone,Post box,Pager,Fax,Email');
          channels.onclick = ({ target }) => { log.push(target.innerText); channel.innerText = target.innerText + ' ▾'; channels.hidden = true };
          const draw = (size, open) => app.innerHTML = `<div class=pick onclick='draw(\"${size}\", ${!open})'>${size} ▾</div>`
            + (open ? `<div class=list onclick='log.push(event.target.innerText); draw(event.target.innerText)'>${options('Small,Large')}</div>` : '');
          draw('Small');
        </script>";
    let (tab, mut p) = start(t, html).await?;
    has(&set(&mut p, "Push ▾", "Email").await?, "Chose \"Email\"");
    has(&refused(&mut p, "set_field", json!({ "ref": "Channel", "value": "Owl" })).await?, "\"Pager\", \"Fax\"");
    assert_eq!(tab.eval("return channels.hidden").await?, true);
    click(&mut p, "Email ▾").await?;
    set(&mut p, "Email ▾", "digest").await?;
    has(&set(&mut p, "Small ▾", "Large").await?, "Chose \"Large\"");
    has(&refused(&mut p, "set_field", json!({ "ref": "Save", "value": "x" })).await?, "not a field");
    has(&refused(&mut p, "set_field", json!({ "ref": "More", "value": "Delete account" })).await?, "is an action");
    assert_eq!(log(&tab).await?, json!(["Email", "Email digest", "Large"]));
    Ok(())
}

async fn the_dropdowns_of_real_libraries_are_set(t: &mut Test) -> Result<()> {
    t.site.mount_npm(&PACKAGES)?;
    t.site.handle("/cities", |request| {
        let asked = request.query.rsplit("q=").next().unwrap_or_default().to_lowercase();
        let cities = [("par", "Paris, France"), ("pma", "Parma, Italy"), ("osl", "Oslo, Norway")];
        let found = cities.iter().filter(|(_, text)| !asked.is_empty() && text.to_lowercase().starts_with(&asked));
        let results: Vec<_> = found.map(|(id, text)| json!({ "id": id, "text": text })).collect();
        Response::json(json!({ "results": results })).delay(Duration::from_millis(700))
    });
    let tab = t.open("/acting/dropdowns.html").await?;
    let mut p = t.drive(&tab, Mode::Act).await?;
    has(&refused(&mut p, "set_field", json!({ "ref": "From", "value": "Rome" })).await?, "no such option");
    for (field, value) in [
        ("From", "Paris, France"),
        ("Any city", "Oslo"),
        ("Via", "Parma"),
        ("Class", "First"),
        ("Meal", "Vegan"),
        ("Home", "Oslo"),
    ] {
        has(&set(&mut p, field, value).await?, "Chose");
    }
    click(&mut p, "Save").await?;
    let expected =
        json!({ "from": "par", "to": "osl", "via": "pma", "class": "First", "meal": "Vegan", "home": "osl" });
    assert_eq!(json!(t.site.wait_for("/saved").await?.form()), expected);
    Ok(())
}

async fn a_value_that_came_out_as_another_is_an_error(t: &mut Test) -> Result<()> {
    let html = r"<a href=/>Price</a><input aria-label=Price oninput='value = value.replace(/\D/g, ``)'>
        <input aria-label=Weight lang=de onchange='value = Number(value).toLocaleString(`de`)'>
        <input aria-label=Code maxlength=4><input aria-label=Secret type=password oninput='value = value.toUpperCase()'>";
    let (_, mut p) = start(t, html).await?;
    for (field, value, expected) in [
        ("Price", "8,75", "textbox \"Price\" holds \"875\" instead."),
        ("Code", "AB1234", "holds \"AB12\" instead."),
        ("Secret", "sesame", "does not hold that."),
    ] {
        let reason = refused(&mut p, "set_field", json!({ "ref": field, "value": value })).await?;
        has(&reason, expected);
        lacks(&reason, "SESAME");
    }
    has(&set(&mut p, "Weight", "1250").await?, "reformatted");
    Ok(())
}

in_both!(
    a_dropdown_without_aria_is_set,
    the_dropdowns_of_real_libraries_are_set,
    a_value_that_came_out_as_another_is_an_error,
);
