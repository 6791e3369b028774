//! Text in real editors from npm, judged by what each editor's own interface gives the server.

use super::libraries::{save, serve, visit};
use super::*;

const PACKAGES: [&str; 25] = [
    "@codemirror/lang-javascript@6.2.5",
    "@lexical/html@0.53.0",
    "@lexical/link@0.53.0",
    "@lexical/list@0.53.0",
    "@lexical/rich-text@0.53.0",
    "ace-builds@1.45.2",
    "ckeditor5@49.2.0",
    "codemirror@6.0.2",
    "codemirror5@npm:codemirror@5.65.16",
    "draft-js@0.11.7",
    "draft-js-export-html@1.4.1",
    "esbuild@0.28.2",
    "lexical@0.53.0",
    "monaco-editor@0.58.0",
    "prosemirror-commands@1.7.2",
    "prosemirror-example-setup@1.2.3",
    "prosemirror-model@1.26.0",
    "prosemirror-schema-basic@1.2.5",
    "prosemirror-schema-list@1.6.1",
    "prosemirror-state@1.4.4",
    "prosemirror-view@1.44.4",
    "quill@2.0.3",
    "react@18.3.1",
    "react-dom@18.3.1",
    "tinymce@8.11.1",
];

const RICH: &str = "## Fees
The fee is **35** euros, as the [club rules](https://example.org/terms) say today.
- Boats pay more
- Guests pay less";

const FUNCTION: &str =
    "function total(rows) {\n  return rows.map((row) => {\n\tif (row.paid) { return \"世界 👋\"; }\n\n  });\n}";

/// A run on an editor's page.
struct Editing<'t> {
    t: &'t Test,
    model: ManualModel,
    body: String,
    in_front: bool,
}

impl<'t> Editing<'t> {
    async fn start(t: &'t Test, in_front: bool) -> Result<Self> {
        let model = visit(t, in_front).await?;
        let body = tests::Control::all_in(&model.view()).into_iter().find(|control| control.name.starts_with("Body"));
        let body = body.with_context(|| model.view())?.number.to_string();
        Ok(Self { t, model, body, in_front })
    }

    async fn call(&mut self, tool: &str, mut arguments: Value) -> Result<String> {
        arguments["ref"] = self.body.as_str().into();
        self.model.ok(tool, arguments).await.with_context(|| format!("in front: {}", self.in_front))
    }

    async fn replace(&mut self, find: &str, replace: &str) -> Result<String> {
        self.call("edit_text", json!({ "find": find, "replace": replace })).await
    }

    async fn holds(&mut self, expected: &str) -> Result<()> {
        assert_eq!(save(self.t, &mut self.model).await?, expected, "in front: {}", self.in_front);
        Ok(())
    }
}

/// Editors lose the most in a tab that is behind another, where they get no focus events and no animation frames.
fn placements() -> Vec<bool> {
    if tests::slow() { vec![false, true] } else { vec![false] }
}

async fn rich(t: &Test, editor: &str) -> Result<()> {
    let _bundle = serve(t, &format!("editors/{editor}"), &PACKAGES)?;
    for in_front in placements() {
        let mut e = Editing::start(t, in_front).await?;
        has(&e.call("get_accessibility_tree", json!({})).await?, &RICH.replacen('\n', "\n\n", 2));

        let result =
            e.replace("is 35 euros, as the club rules say today", "is 40 euros, as the by-laws say now").await?;
        has(&result, "is **40** euros, as the [by-laws](https://example.org/terms) say now.");
        e.replace("Boats pay more", "Boats pay").await?;
        e.call("edit_text", json!({ "find": "Guests", "select": true })).await?;
        click(&mut e.model, "Bold").await?;
        let edited = RICH.replace("35", "40").replace("club rules", "by-laws").replace("today", "now");
        let edited = edited.replace(" more", "").replace("Guests", "**Guests**");
        e.holds(&edited).await?;

        let section = "say now.\n\n## Who pays\n\nSee the [list](https://example.org/list).";
        e.call("edit_text", json!({ "find": "say now.", "replace": section, "markdown": true })).await?;
        e.holds(&edited.replace("say now.", &section.replace("\n\n", "\n"))).await?;

        // A line that is added to a list is an item of it, as is a list that is written there.
        e.replace("Boats pay", "Boats pay\n Dogs <swim>\nCats stay").await?;
        let item = "Cats stay\n- Owls **fly**";
        e.call("edit_text", json!({ "find": "Cats stay", "replace": item, "markdown": true })).await?;
        e.replace("Boats pay", "Ships wait\nBoats pay").await?;
        let items = "\n- Ships wait\n- Boats pay\n- Dogs \\<swim>\n- Cats stay\n- Owls **fly**\n- **Guests** pay less";
        has(&e.call("get_accessibility_tree", json!({})).await?.replace("\n\n", "\n"), items);

        let rules = "pay less\n\n## Rules\n\nBe **kind**.";
        e.call("edit_text", json!({ "find": "pay less", "replace": rules, "markdown": true })).await?;
        e.call("edit_text", json!({ "find": "Rules", "replace": "Rules\n\n- Slow down", "markdown": true })).await?;
        e.call("edit_text", json!({ "find": "Rules", "replace": "So **far**.\n\nRules", "markdown": true })).await?;
        e.replace("Rules", "Rules\nFor all:").await?;
        let end = "- **Guests** pay less\n\nSo **far**.\n\n## Rules\n\nFor all:\n\n- Slow down\n\nBe **kind**.";
        has(&e.call("get_accessibility_tree", json!({})).await?, end);

        e.replace("Who pays", "First:\nWho pays").await?;
        // The first and the last paragraph join the words around the passage.
        let parted = json!({ "find": "the list", "replace": "this.\n\n- One\n\nOr the list", "markdown": true });
        e.call("edit_text", parted).await?;
        let middle =
            "First:\n\n## Who pays\n\nSee this.\n\n- One\n\nOr the [list](https://example.org/list).\n\n- Ships";
        has(&e.call("get_accessibility_tree", json!({})).await?, middle);

        let notice = "Read **this** first.\n\nThe fee";
        e.call("edit_text", json!({ "find": "The fee", "replace": notice, "markdown": true })).await?;
        // The passage is quoted as it was read.
        e.replace("is **40** euros", "is **45** euros").await?;
        has(
            &e.call("get_accessibility_tree", json!({})).await?,
            "## Fees\n\nRead **this** first.\n\nThe fee is **45** euros",
        );

        let list = "## Bring\n\n- A **dry** coat\n- The [chart](https://example.org/chart)";
        let result = e.call("set_field", json!({ "value": list, "markdown": true })).await?;
        has(&result, "their formatting: 3 headings, 8 list items, 2 links, 6 bold passages");
        e.holds(&list.replace("\n\n", "\n")).await?;

        e.call("set_field", json!({ "value": "Hello 世界 👋\n<b>two</b>" })).await?;
        e.call("type_ax", json!({ "text": " and" })).await?;
        e.call("type_ax", json!({ "text": "\nthree\nfour" })).await?;
        e.holds("Hello 世界 👋\n<b>two</b> and\nthree\nfour").await?;

        e.call("set_field", json!({ "value": "" })).await?;
        e.call("set_field", json!({ "value": "anew" })).await?;
        e.call("type_ax", json!({ "text": "\n" })).await?;
        e.call("type_ax", json!({ "text": "below" })).await?;
        e.holds("anew\nbelow").await?;
        e.replace("below", "below. Next. Last").await?;
        e.replace("below. Next", "below.\nNext").await?;
        e.replace(" Last", "").await?;
        e.holds("anew\nbelow.\nNext.").await?;
        e.model.finish().await?;
    }
    Ok(())
}

async fn code(t: &Test, editor: &str) -> Result<()> {
    let _bundle = serve(t, &format!("editors/{editor}"), &PACKAGES)?;
    let original: String = (0..400).map(|at| format!("if (n === {at}) {{\n\treturn \"case {at}\";\n}}\n")).collect();
    for in_front in placements() {
        let mut e = Editing::start(t, in_front).await?;
        has(&e.model.view(), r#"textbox "Body" value="if (n === 0) {\n"#);
        has(&e.model.view(), "for all of it");
        let mut read = String::new();
        for page in 1.. {
            let text = e.call("get_accessibility_tree", json!({ "page": page })).await?;
            read.extend(text.lines().filter(|line| !line.starts_with("[more")).flat_map(|line| [line, "\n"]));
            if !text.contains("[more") {
                break;
            }
        }
        assert_eq!(read, original);

        let (find, replace) = ("\"case 301\";", "(\"case\n  {301\";");
        e.replace(find, replace).await?;
        e.replace("if (n === 7) {\n", "").await?;
        e.holds(&original.replace(find, replace).replace("if (n === 7) {\n", "")).await?;

        has(&e.call("set_field", json!({ "value": FUNCTION })).await?, "That replaced all its");
        e.call("type_ax", json!({ "text": "\nif (late) {\n  total([" })).await?;
        e.model.ok("type_text", json!({ "text": "{\n" })).await?;
        e.holds(&format!("{FUNCTION}\nif (late) {{\n  total([{{\n")).await?;
        e.call("set_field", json!({ "value": "" })).await?;
        e.holds("").await?;
        e.model.finish().await?;
    }
    Ok(())
}

macro_rules! with_editors {
    ($($case:ident: $($editor:ident),+;)+) => {$($(
        async fn $editor(t: &mut Test) -> Result<()> {
            $case(t, stringify!($editor)).await
        }
        in_both!($editor);
    )+)+};
}

with_editors! {
    rich: contenteditable, prosemirror, lexical, quill, draft, tinymce, ckeditor;
    code: textarea, codemirror, codemirror5, ace, monaco, monaco_global;
}

async fn a_line_break_sends_nothing(t: &mut Test) -> Result<()> {
    let html = "<textarea id=plain aria-label=Plain></textarea>
        <div id=rich contenteditable role=textbox aria-autocomplete=list aria-label=Rich></div>
        <form onsubmit='log.push(\"submitted\"); return false'><input id=line aria-label=Line></form>
        <script>addEventListener('keydown', (event) => event.key == 'Enter' && log.push('sent'))</script>";
    let (tab, mut p) = start(t, html).await?;
    for field in ["Plain", "Rich"] {
        p.ok("type_ax", json!({ "ref": field, "text": "one\ntwo\r\nthree" })).await?;
        p.ok("type_text", json!({ "text": "\nfour" })).await?;
    }
    has(&refused(&mut p, "type_ax", json!({ "ref": "Line", "text": "one\n" })).await?, "press_keys Enter");
    let lines = "one\ntwo\nthree\nfour";
    assert_eq!(tab.eval("return [plain.value, rich.innerText, line.value, log]").await?, json!([lines, lines, "", []]));
    set(&mut p, "Rich", "five\nsix").await?;
    assert_eq!(tab.eval("return [rich.innerText, log]").await?, json!(["five\nsix", []]));
    Ok(())
}

async fn an_edit_that_does_not_take_is_an_error(t: &mut Test) -> Result<()> {
    let html = "<textarea aria-label=Short maxlength=12>one two six</textarea>
        <input id=mail type=email aria-label=Email value=ada@example.org>
        <div contenteditable=plaintext-only aria-label=Bare>old</div>";
    let (tab, mut p) = start(t, html).await?;
    let longer = json!({ "ref": "Short", "find": "two", "replace": "seventeen" });
    has(&refused(&mut p, "edit_text", longer).await?, "it reads \"one seve six\"");
    p.ok("edit_text", json!({ "ref": "Email", "find": "org", "replace": "net" })).await?;
    assert_eq!(tab.eval("return mail.value").await?, "ada@example.net");
    let bold = json!({ "ref": "Bare", "value": "a **bold** word", "markdown": true });
    has(&refused(&mut p, "set_field", bold).await?, "dropped some formatting: 1 bold passage");
    Ok(())
}

async fn a_block_editor_may_make_fields_of_the_text(t: &mut Test) -> Result<()> {
    let html = "<p contenteditable aria-label=First>Keep me.</p><p contenteditable aria-label=Second>Old</p>
        <script>
        addEventListener('paste', (event) => {
            event.preventDefault();
            const block = (line) => Object.assign(document.createElement('p'), { contentEditable: true, textContent: line });
            event.target.replaceWith(...event.clipboardData.getData('text/plain').split('\\n').map(block));
        });
        </script>";
    let (tab, mut p) = start(t, html).await?;
    has(&set(&mut p, "Second", "one\ntwo").await?, "put the text into blocks");
    assert_eq!(
        tab.eval("return [...document.querySelectorAll('p')].map(it => it.innerText)").await?,
        json!(["Keep me.", "one", "two"])
    );
    Ok(())
}

in_both!(
    a_block_editor_may_make_fields_of_the_text,
    a_line_break_sends_nothing,
    an_edit_that_does_not_take_is_an_error
);
