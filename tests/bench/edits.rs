//! One sentence of a long page is changed on MediaWiki and on WordPress. Every other stored byte must stay the same.

use crate::browsers::{close_tabs, offline};
use crate::servers::{Server, mediawiki, output, php, wordpress};
use anyhow::ensure;
use std::fs;
use std::process::Command;
use tests::Control;
use tests::prelude::*;

const PAGE_BYTES: usize = 20_000;
/// The sentence as a reader sees it, before and after.
const FIND: &str = "Berth 57 costs 35 euros a night, as the harbour rules say.";
const REPLACE: &str = "Berth 57 costs 40 euros a week, as the harbour rules say.";

pub async fn run(browsers: Vec<Browser>) -> Result<()> {
    let (wiki, blog) = (mediawiki::start("en").await?, wordpress::start().await?);
    for browser in browsers {
        let t = Test::start(browser, &offline()).await?;
        t.configure(|settings| settings.models.iter_mut().for_each(|model| model.context_tokens = Some(128_000)))
            .await?;
        println!("{browser}, MediaWiki: {}", on_mediawiki(&t, &wiki).await?);
        close_tabs(&t).await?;
        println!("{browser}, WordPress: {}", on_wordpress(&t, &blog).await?);
        close_tabs(&t).await?;
    }
    Ok(())
}

/// Sections, until they are long enough.
fn page(section: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for number in 1.. {
        text += &section(number);
        if text.len() >= PAGE_BYTES && number > 57 {
            break;
        }
    }
    text.trim_end().to_owned()
}

fn compare(stored: &str, expected: &str) -> Result<String> {
    let same = stored.bytes().zip(expected.bytes()).take_while(|(stored, expected)| stored == expected).count();
    let from = |text: &str| text[text.floor_char_boundary(same)..].chars().take(80).collect::<String>();
    ensure!(stored == expected, "from byte {same} on, {:?} is stored for {:?}", from(stored), from(expected));
    Ok(format!("all {} bytes are as expected", stored.len()))
}

async fn on_mediawiki(t: &Test, wiki: &Server) -> Result<String> {
    let text = page(|number| {
        format!(
            "== Pontoon {number} ==\nIt’s “sheltered”  –  see [[Tides|the tides]]&nbsp;[1] and <code>x &lt; y</code>. 世界 👋 \n\
             Berth {number} costs '''35''' euros a night, as the [https://example.org/rules harbour rules] say.\n\n\n\
             * Depth:\t{number}\u{a0}m <!-- at low water -->\n {{{{Tide|port={number}}}}}\n\n"
        )
    });
    let file = wiki.data.path().join("page.txt");
    fs::write(&file, &text)?;
    output(mediawiki::script(wiki, "edit.php")?.args(["--user=Admin", "Berths"]).stdin(fs::File::open(file)?))?;

    wiki.sign_in(t).await?;
    let mut model = t.drive(&t.open(&wiki.address("Berths&action=edit")).await?, Mode::Act).await?;
    let (find, replace) = ("Berth 57 costs '''35''' euros a night", "Berth 57 costs '''40''' euros a week");
    model.ok("edit_text", json!({ "ref": "Wikitext source editor", "find": find, "replace": replace })).await?;
    model.ok("click_ax", json!({ "ref": "Save changes" })).await?;
    model.finish().await?;
    wiki.finish_requests().await?;
    compare(&output(mediawiki::script(wiki, "getText.php")?.arg("Berths"))?, &text.replace(find, replace))
}

async fn on_wordpress(t: &Test, blog: &Server) -> Result<String> {
    // In a paragraph that anyone edits, the editor writes `&nbsp;` as the character itself. So only the headings have it.
    let block = |kind: &str, html: String| format!("<!-- wp:{kind} -->\n{html}\n<!-- /wp:{kind} -->\n\n");
    let text = page(|number| {
        let paragraph = format!(
            "<p>It’s <em>sheltered</em> &amp; calm. 世界 Berth {number} costs <strong>35</strong> euros a night, as the \
             <a href=\"https://example.org/rules\">harbour rules</a> say. Depth:<br>{number} m.</p>"
        );
        [block("heading", format!("<h2>Pontoon&nbsp;{number}</h2>")), block("paragraph", paragraph)].concat()
    });
    let script = |code: &str| -> Result<Command> {
        let mut command = php(blog.data.path(), url::Url::parse(&blog.base)?.authority());
        let code =
            format!("$_SERVER['HTTP_HOST'] = '127.0.0.1'; require 'wp-load.php'; wp_set_current_user(1); {code}");
        command.args(["-r", &code]).current_dir(wordpress::code()?);
        Ok(command)
    };
    let store = "kses_remove_filters(); wp_update_post(wp_slash(['ID' => 10, 'post_content' => getenv('TEXT')]));";
    output(script(store)?.env("TEXT", &text))?;

    blog.sign_in(t).await?;
    let tab = t.open(&blog.address("post.php?post=10&action=edit")).await?;
    tab.wait_for("document.querySelector('p[contenteditable]') !== null").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    let found = model.ok("find", json!({ "text": "Berth 57 costs" })).await?;
    let paragraph = Control::all_in(&found).into_iter().find(|control| control.rest.contains("Berth 57 costs"));
    let paragraph = paragraph.with_context(|| format!("no field has the sentence in {found}"))?.number;
    model.ok("edit_text", json!({ "ref": paragraph, "find": FIND, "replace": REPLACE })).await?;
    model.ok("click_ax", json!({ "ref": "button \"Update\"" })).await?;
    model.finish().await?;
    blog.finish_requests().await?;
    let expected =
        text.replace("57 costs <strong>35</strong> euros a night", "57 costs <strong>40</strong> euros a week");
    compare(&output(&mut script("echo get_post(10)->post_content;")?)?, &expected)
}
