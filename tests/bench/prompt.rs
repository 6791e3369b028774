//! What every request pays for before the conversation starts, and how much of a request a prefix cache can reuse.

use anyhow::ensure;
use protocol::model::Tier;
use std::fmt::Write;
use tests::prelude::*;
use tests::tokens::o200k;

const STEPS: usize = 30;

pub async fn run() -> Result<()> {
    let t = Test::start(Browser::Chrome, &Launch::default()).await?;
    let cases = [
        ("Compact Act", Mode::Act, Tier::Compact, true, Some(1800)),
        ("Compact Act, text protocol", Mode::Act, Tier::Compact, false, Some(900)),
        ("Ask", Mode::Ask, Tier::Full, true, Some(1800)),
        ("Mid Act", Mode::Act, Tier::Mid, true, None),
        ("Full Act", Mode::Act, Tier::Full, true, Some(5000)),
    ];
    let mut met = true;
    println!("| System prompt and tools | o200k tokens | Target |\n|---|---|---|");
    for (name, mode, tier, native_tools, target) in cases {
        let tokens = fixed_tokens(&t, mode, tier, native_tools).await?;
        met &= target.is_none_or(|target| tokens <= target);
        println!("| {name} | {tokens} | {} |", target.map(|target| format!("≤ {target}")).unwrap_or_default());
    }
    let share = repeated_share(&t).await?;
    println!(
        "\nOver {STEPS} steps, {:.1}% of prompt tokens repeat the previous request's beginning (target ≥ 90%).",
        share * 100.0
    );
    ensure!(met && share >= 0.9, "a target was missed");
    Ok(())
}

/// With vision on, so that `screenshot` counts too.
async fn fixed_tokens(t: &Test, mode: Mode, tier: Tier, native_tools: bool) -> Result<usize> {
    let server = MockModel::start()?;
    let mut model = if native_tools { server.settings() } else { server.as_ollama(&["completion"]) };
    (model.tier, model.context_tokens, model.vision) = (Some(tier), Some(32_768), Some(true));
    t.configure(|settings| settings.models = vec![model]).await?;
    server.policy(|_| say("Hello."));
    t.run(&t.page("<h1>Page</h1><p>Some words.").await?, "Hello", mode, Decision::Deny).await?;
    let request = server.request(0).await?;
    ensure!(request.tools().is_empty() != native_tools, "the request used the other tool protocol");
    let tools = request.body.get("tools").map(Value::to_string).unwrap_or_default();
    // All that comes before the page is fixed, worked examples included.
    let fixed = request.texts().into_iter().take_while(|text| !text.contains("Some words."));
    Ok(fixed.map(|text| o200k(&text)).sum::<usize>() + o200k(&tools))
}

/// Fills in a long form, a field a step.
async fn repeated_share(t: &Test) -> Result<f64> {
    t.configure(|settings| settings.models.iter_mut().for_each(|model| model.context_tokens = Some(128_000))).await?;
    let mut html = String::from("<h1>Inventory</h1>");
    for field in 0..STEPS {
        write!(html, "<p>Count the stock on shelf {field} and enter it below.<p><label>Shelf {field} <input></label>")?;
    }
    t.model.policy(|request| match request.index {
        step if step + 1 < STEPS => call("set_field", json!({ "ref": format!("Shelf {step}"), "value": step * 7 })),
        _ => done("Entered."),
    });
    let run = t.act(&t.page(html).await?, "Enter the stock.").await?.succeeded()?;
    ensure!(run.notices().iter().all(|notice| notice.code != "compacted"), "the run was compacted");

    // Servers put the tools before the messages.
    let prompts: Vec<_> =
        t.model.requests().iter().map(|it| format!("{}{}", it.body["tools"], it.body["messages"])).collect();
    let repeated = prompts.iter().zip(prompts.iter().skip(1)).map(|(before, now)| {
        let common: String = before.chars().zip(now.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect();
        o200k(&common)
    });
    Ok(repeated.sum::<usize>() as f64 / prompts.iter().map(|prompt| o200k(prompt)).sum::<usize>() as f64)
}
