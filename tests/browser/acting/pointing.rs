//! What the pointer does is what its result says: no error for what worked, and no success for what did not.

use super::*;

async fn a_press_that_has_the_page_redrawn_counts_once(t: &mut Test) -> Result<()> {
    let html = "<div id=rows></div><script>
        const draw = () => { rows.innerHTML = `<p oncontextmenu='menu(event)'>Report.pdf</p>
          <p><button onmousedown='log.push(2); queueMicrotask(draw)'>Pick</button>
          <button onpointerdown='log.push(3); draw()'>Hold</button><button onfocus='log.push(4); remove()'>Shy</button>` };
        const menu = event => { event.preventDefault(); log.push(1); draw(); rows.insertAdjacentHTML('beforeend',
          `<button style='position: fixed; left: ${event.x - 9}px; top: ${event.y - 9}px'>Rename</button>`) };
        draw()</script>";
    let (tab, mut p) = start(t, html).await?;
    has(&p.ok("click", json!({ "text": "Report.pdf", "button": "right" })).await?, "Rename");
    for name in ["Pick", "Hold", "Shy"] {
        click(&mut p, name).await?;
    }
    assert_eq!(log(&tab).await?, json!([1, 2, 3, 4]));
    Ok(())
}

async fn input_that_removes_its_own_target_is_done(t: &mut Test) -> Result<()> {
    t.site.page("/next", "<p>Next page");
    let html = "<label><input type=checkbox onchange='log.push(checked); parentNode.remove()'>Mend rope</label>
        <select aria-label=Move onchange='log.push(value); remove()'><option>Inbox<option>Archive</select>
        <div id=board></div><script>
        const draw = () => board.innerHTML = `<p onmousedown='draw()'>Card</p><p onmouseup='log.push(0)'>Finished</p>`;
        draw()</script><button onmousedown=\"location = '/next'\">Leave</button>";
    let (tab, mut p) = start(t, html).await?;
    set(&mut p, "Mend rope", "true").await?;
    set(&mut p, "Move", "Archive").await?;
    p.ok("drag_drop", json!({ "from": "Card", "to": "Finished" })).await?;
    assert_eq!(log(&tab).await?, json!([true, "Archive", 0]));
    has(&p.ok("click_ax", json!({ "ref": "Leave", "count": 2 })).await?, "Next page");
    Ok(())
}

async fn an_option_that_its_list_clips_is_clicked(t: &mut Test) -> Result<()> {
    let styles = [
        ("Plain", "", ""),
        ("Smooth", "scroll-behavior: smooth; scroll-snap-type: y mandatory", ""),
        ("Nested", "", "height: 50px; overflow: auto"),
        ("Floating", "position: absolute; background: white", "position: relative; height: 70px"),
        ("Clipped", "position: absolute", "position: relative; height: 30px; overflow: hidden"),
        ("Fixed", "position: fixed; right: 0; bottom: 0", ""),
    ];
    let list = |(name, inner, outer): &(&str, &str, &str)| {
        let options: String = (1..=12)
            .map(|n| format!("<div style='padding: 6px'><span style='pointer-events: none'>{name} {n}.</span></div>"))
            .collect();
        format!(
            "<div style='{outer}'><div style='max-height: 60px; overflow-y: auto; {inner}'>{options}</div></div><p>Below"
        )
    };
    let lists: String = styles.iter().map(list).collect();
    let (tab, mut p) =
        start(t, &format!("{lists}<script>onclick = event => log.push(event.target.textContent)</script>")).await?;
    let wanted: Vec<_> = styles.iter().flat_map(|(name, ..)| [3, 11].map(|n| format!("{name} {n}."))).collect();
    for text in &wanted {
        p.ok("click", json!({ "text": text })).await?;
    }
    assert_eq!(log(&tab).await?, json!(wanted));
    Ok(())
}

async fn the_words_that_are_named_are_the_ones_selected(t: &mut Test) -> Result<()> {
    let filler = "and so on ".repeat(6);
    let html = format!(
        "<p>Concatenate the cat with a <b>brown</b> fox, then rest</p><p style='user-select: none'>Locked up tight</p>
         <div contenteditable aria-label=Note><p>Pay 35 euros by Friday</div><p style='width: 10px; line-height: 90px'>{filler} omega {filler}"
    );
    let (tab, mut p) = start(t, &html).await?;
    let selected = async || tab.eval("return getSelection().toString().trim()").await;
    for word in ["cat", "brown", "Friday", "omega"] {
        has(&p.ok("click", json!({ "text": word, "count": 2 })).await?, &format!("Selected \"{word}\"."));
        assert_eq!(selected().await?, word);
    }
    let dragged = p.ok("drag_drop", json!({ "from": "with", "to": "fox" })).await?;
    has(&dragged, "Selected \"with a brown fox\".");
    assert_eq!(selected().await?, "with a brown fox");
    lacks(&p.ok("drag_drop", json!({ "from": "Locked", "to": "tight" })).await?, "Selected");
    Ok(())
}

async fn hovering_applies_any_rule_that_reveals_or_says_that_it_cannot(t: &mut Test) -> Result<()> {
    let other = Site::start()?;
    let sheet = other
        .serve("/far.css", Response::new("text/css").then("li a { display: none } li:hover a { display: inline }"));
    let html = format!(
        "<style>.links {{ position: relative; left: -9999em }} tr:hover .links {{ position: static }}
           .tip {{ display: var(--tip, none) }} p:hover {{ --tip: inline }} h2 a {{ display: none }} h2:hover {{ a {{ display: inline }} }}</style>
         <link rel=stylesheet href={sheet}><table><tr><td><b>Hello world</b><div class=links><a href=# onclick='log.push(1)'>Edit</a></table>
         <p>Price <span class=tip>With tax</span><h2>Title <a href=#>Anchor</a></h2><ul><li>Products <a href=#>Boats</a></ul>"
    );
    let (tab, mut p) = start(t, &html).await?;
    p.ok("hover", json!({ "ref": "Hello world" })).await?;
    click(&mut p, "Edit").await?;
    assert_eq!(log(&tab).await?, json!([1]));
    has(&p.ok("hover", json!({ "ref": "Price" })).await?, "With tax");
    has(&p.ok("hover", json!({ "ref": "Title" })).await?, "Anchor");
    let far = p.ok("hover", json!({ "ref": "Products" })).await?;
    // Whether Firefox lets another site's sheet be read is its own affair. The result is true either way.
    assert_ne!(far.contains("Boats"), far.contains("Hover styles from another site"), "{far}");
    Ok(())
}

async fn a_selector_finds_a_checkbox_that_its_label_draws(t: &mut Test) -> Result<()> {
    let html = "<style>input { opacity: 0; margin: 0 } i { position: absolute; left: 0; width: 20px; height: 20px; border: solid }</style>
        <p style='position: relative'><input type=checkbox id=over style='position: relative; z-index: 1'><i></i><label for=over>Minor edit</label>
        <p style='position: relative'><input type=checkbox id=under><i></i><label for=under>Watch</label>
        <p><label><input type=checkbox id=gone hidden>Sign</label>";
    let (tab, mut p) = start(t, html).await?;
    for selector in ["#over", "#under", "#gone"] {
        p.ok("click", json!({ "selector": selector })).await?;
    }
    assert_eq!(tab.eval("return [over.checked, under.checked, gone.checked]").await?, json!([true, true, true]));
    Ok(())
}

in_both!(
    a_press_that_has_the_page_redrawn_counts_once,
    input_that_removes_its_own_target_is_done,
    an_option_that_its_list_clips_is_clicked,
    the_words_that_are_named_are_the_ones_selected,
    hovering_applies_any_rule_that_reveals_or_says_that_it_cannot,
    a_selector_finds_a_checkbox_that_its_label_draws,
);
