//! `execute_js`.

use super::*;
use std::time::Instant;

async fn code_runs_in_the_page_under_any_csp_and_its_result_is_bounded(t: &mut Test) -> Result<()> {
    t.site.serve("/app.js", Response::script("const app = { version: 7 }; document.cookie = 'visitor=cookie1leak'"));
    let page = "<p id=note>Old</p><input type=password value=pw-leak><script src=/app.js></script>";
    let tab = t.open(&t.site.serve("/", Response::html(page).csp(STRICTEST_CSP))).await?;
    let mut model = t.drive(&tab, Mode::Dev).await?;
    let returning = [
        ("await fetch('/ran?é'); note.append(' and new'); return app // It ends so", r#"Returned: {"version": 7}"#),
        ("return typeof globalThis.browser + typeof globalThis.chrome?.runtime", "undefinedundefined"),
        (
            "const it = { note, set: new Set([1n]), get lazy() { throw 1 } }; it.self = it; return it",
            r#"{"note": <p#note>, "set": Set [1], "lazy": [getter], "self": [circular]}"#,
        ),
        ("return new Array(5e6).fill(0)", "0, … 5000000 in all]"),
        ("return 'a' + '😀'.repeat(5e6)", "😀… (cut)"),
        ("return [document.querySelector('input').value, document.cookie]", r#"["••••", "visitor=••••"]"#),
    ];
    for (code, expected) in returning {
        let result = model.ok("execute_js", json!({ "code": code })).await?;
        assert_contains_all(&result, &[expected]);
        assert!(result.len() < 50_000);
    }
    t.site.wait_for("/ran").await?;
    assert_eq!(tab.eval("return [note.textContent, document.scripts.length]").await?, json!(["Old and new", 1]));
    let failing = [("await 0; throw new RangeError('far')", "RangeError: far"), ("return (", "SyntaxError")];
    for (code, expected) in failing {
        assert_contains_all(&error_of(&mut model, "execute_js", json!({ "code": code })).await?, &[expected]);
    }

    // Only Chrome can break off a loop.
    let endless = if t.browser == Browser::Chrome { "for (;;);" } else { "await new Promise(() => {})" };
    let began = Instant::now();
    let outcome = model.call("execute_js", json!({ "code": endless })).await?;
    assert!(outcome.status == ToolStatus::Unknown && began.elapsed().as_secs() >= 15, "{outcome:?}");
    assert_contains_all(&outcome.text, &["not finished after 15 s"]);

    let run = model.finish().await?;
    let shown = run.cards().into_iter().filter_map(|card| match card {
        Card::Approval { steps, .. } => steps[0].text.as_deref(),
        _ => None,
    });
    let codes = returning.iter().chain(&failing).map(|(code, _)| *code).chain([endless]);
    assert_eq!(shown.collect::<Vec<_>>(), codes.collect::<Vec<_>>());
    assert_never_sent(t, &["leak"]);
    Ok(())
}

in_both!(code_runs_in_the_page_under_any_csp_and_its_result_is_bounded);
