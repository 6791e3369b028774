//! A visit to every screen, in each language.

use super::inspection::check_screen;
use super::*;
use protocol::model::Prices;
use protocol::port::Delete;
use protocol::settings::Language;

const ANSWER: &str = "## Membership fees\n\nThe club has **three** kinds of boat, and `Dinghy` is the cheapest. See the \
    [club rules](https://example.org/rules).\n\n|Boat|Crew|Yearly fee|\n|-|-|-:|\n|Dinghy|1|$120|\n|Catamaran|2|$340|\n\
    |Outrigger canoe|6|$95 each|\n\n1. Choose a boat\n2. Send the form\n   - by Friday\n\n> Juniors pay half.\n\n\
    ```js\nconst total = fees.filter(fee => fee.due).reduce((sum, fee) => sum + fee.amount, 0);\n```";

async fn chat(t: &mut Test) -> Result<()> {
    let prices = Some(Prices { input: 3.0, output: 15.0, ..Prices::default() });
    t.configure(|settings| settings.models[0].prices = prices).await?;
    t.site.page("/join", "<title>Join the sailing club</title><h1>Welcome aboard</h1>");
    let (_, panel) = open_page_and_panel(t).await?;
    check_screen(t, &panel, "empty").await?;

    t.model.script(
        [
            call(
                "clarify",
                json!({ "question": "Which boat would you like?", "options": ["Dinghy", "Outrigger canoe"] }),
            ),
            set_field("textbox", "Name", "Ada Lovelace"),
            set_field("textbox", "Email", "ada@example.org"),
            set_field("combobox", "Boat", "Outrigger canoe"),
            call("click_ax", json!({ "ref": control("button", "Join") })),
            done("You are signed up as **Ada Lovelace**, with the outrigger canoe. The page says “Welcome aboard”."),
        ]
        .map(|reply| reply.usage(1_400, 40)),
    );
    panel.act_on("Sign me up as Ada Lovelace, ada@example.org").await?;
    panel.wait_for_text("Which boat").await?;
    check_screen(t, &panel, "question").await?;
    panel.press("Outrigger canoe").await?;
    panel.wait_for_text(&t!("approval-task")).await?;
    check_screen(t, &panel, "approval").await?;
    panel.press(&t!("approval-task")).await?;
    panel.wait_for_end("You are signed up").await?;
    check_screen(t, &panel, "task").await?;
    panel.click(".group > :nth-last-child(1 of .step) summary").await?;
    panel.click(".meter summary").await?;
    panel.wait_for_text(&t!("meter-input")).await?;
    check_screen(t, &panel, "details").await?;

    t.model.script([Reply::default().think("Compare the fees.").say(ANSWER), Reply::error(401, "Incorrect API key")]);
    panel.press(&t!("new-conversation")).await?;
    panel.wait_for_text(&t!("ideas")).await?;
    panel.press(&t!("mode-ask")).await?;
    panel.write("What does it cost?").await?;
    panel.wait_for_end("Juniors pay half.").await?;
    check_screen(t, &panel, "answer").await?;
    panel.write(&format!("And this? {}", t.site.url(&format!("/{}", "long".repeat(20))))).await?;
    panel.wait_for_end(&t!("end-failed")).await?;
    check_screen(t, &panel, "error").await
}

async fn planned_run(t: &mut Test) -> Result<()> {
    t.configure(|settings| (settings.planner, settings.plan_before_act) = (Some(t.model.settings().id), true)).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    let latch = Latch::default();
    let steps = ["Read the list of members", "Fill in the form for each of them", "Check every confirmation"];
    let review = json!({ "observation": "The form is empty.", "obstacles": "One address is missing.", "next_steps": steps[..1], "done": false });
    let items = json!([{ "id": "a", "status": "processed" }, { "id": "b", "status": "skipped" }, { "id": "c" }]);
    t.model.script([
        say(&review.to_string()),
        say(&json!({ "goal": "Sign up the whole crew.", "steps": steps }).to_string()),
        say("I will keep a list.").call("progress_update", json!({ "items": items })),
        call("click_ax", json!({ "ref": "Leave" })).call("read_page", json!({})),
        say("There is no such button, so I will").hold(&latch),
    ]);
    panel.act_on("Sign up the crew").await?;
    panel.wait_for_text(&t!("plan-approve")).await?;
    check_screen(t, &panel, "plan").await?;
    panel.click("#plan-edit").await?;
    check_screen(t, &panel, "plan-editor").await?;
    panel.press(&t!("plan-approve")).await?;
    panel.wait_for_text("so I will").await?;
    panel.fill("#message", "Leave out the juniors,\nand use my address for the rest").await?;
    check_screen(t, &panel, "running").await?;
    panel.press(&t!("pause")).await?;
    panel.wait_for_text(&t!("resume")).await?;
    check_screen(t, &panel, "paused").await?;
    panel.press(&t!("stop")).await?;
    panel.wait_for_end(&t!("end-stopped")).await?;
    check_screen(t, &panel, "stopped").await
}

async fn settings(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models.clear()).await?;
    t.model.as_ollama(&["tools"]);
    t.page(SIGN_UP).await?;
    let panel = t.panel().await?;
    panel.wait_for_text(&t!("welcome")).await?;
    panel.press(&t!("settings")).await?;
    panel.fill("[name=find]", &t.model.origin()).await?;
    panel.click(".find button").await?;
    panel.wait_for_text(&t!("find-use", model = "mock")).await?;
    check_screen(t, &panel, "settings-first").await?;
    panel.press(&t!("find-use", model = "mock")).await?;
    t.model.script([Reply::with(|request| call(request.tools()[0], json!({})))]);
    panel.press(&t!("test")).await?;
    panel.wait_for("document.querySelector('.callout.success') !== null").await?;
    check_screen(t, &panel, "settings-model").await?;
    panel.press(&t!("advanced")).await?;
    panel.fill("[name='models.0.prices.input']", "3").await?;
    panel.click(".save .primary").await?;
    panel.wait_for_text(&t!("refusal-both-prices")).await?;
    check_screen(t, &panel, "settings-refusal").await?;
    panel.eval("for (const section of document.querySelectorAll('details.section')) section.open = true").await?;
    let sections = ["roles", "screenshots", "safety", "personal", "dictation", "transfer"];
    for (name, title) in sections.map(|name| (name, words::lookup(name, &words::FluentArgs::new()).unwrap())) {
        panel.eval(&format!("{}.scrollIntoView()", named("summary", &title))).await?;
        check_screen(t, &panel, &format!("settings-{name}")).await?;
    }
    Ok(())
}

async fn commands_and_history(t: &mut Test) -> Result<()> {
    t.configure(|_| {}).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    panel.fill("#message", "/").await?;
    panel.wait_for_text("/scratchpad").await?;
    check_screen(t, &panel, "completion").await?;
    panel.write("/help").await?;
    panel.wait_for_text(&t!("help-keys")).await?;
    check_screen(t, &panel, "help").await?;
    for command in ["/allow-api", "/dangerously-skip-permissions", "/screenshot"] {
        panel.write(command).await?;
    }
    panel
        .pick_files("#attach", &[file("Members of the club, spring.csv", "text/csv", "'name,boat\\nAda,Dinghy'")])
        .await?;
    panel.wait_for_text("spring.csv").await?;
    panel.fill("#message", "/exprot").await?;
    panel.click(".composer .primary").await?;
    panel.wait_for_text("/export").await?;
    check_screen(t, &panel, "attachments").await?;

    let items =
        json!([{ "id": "Ada", "status": "processed" }, { "id": "Grace", "status": "failed" }, { "id": "Mary" }]);
    t.model.script([call("progress_update", json!({ "items": items })), done("One of three is signed up.")]);
    panel.act_on("Sign up everyone on this list").await?;
    panel.wait_for_end("One of three").await?;
    panel.press(&t!("permissions-restore")).await?;
    panel.write("/progress").await?;
    panel.wait_for_text("Grace").await?;
    check_screen(t, &panel, "ledger").await?;
    panel.write("/verbose").await?;
    panel.wait_for_text(&t!("verbose-on")).await?;
    check_screen(t, &panel, "verbose").await?;
    panel.click(".user-actions [aria-pressed]").await?;
    panel.click(".user-actions .edit").await?;
    panel.click(".toolbar [aria-pressed]").await?;
    panel.wait_for("document.querySelector('.favourites li') !== null").await?;
    check_screen(t, &panel, "favourites").await?;

    panel.press(&t!("history")).await?;
    panel.click(".entry .more").await?;
    panel.click(".entry .run summary").await?;
    panel.wait_for("document.querySelector('.run li') !== null").await?;
    check_screen(t, &panel, "history").await?;
    panel.press(&t!("history-delete-all")).await?;
    panel.wait_for_text(&t!("history-delete-all-sure")).await?;
    check_screen(t, &panel, "history-delete").await
}

async fn every_screen(t: &mut Test, language: Language) -> Result<()> {
    words::set_language(language);
    t.session.port().await?.request(Delete { conversation: None }).await?;
    let visit = async {
        chat(t).await?;
        t.start_over().await?;
        planned_run(t).await?;
        t.start_over().await?;
        commands_and_history(t).await?;
        t.start_over().await?;
        settings(t).await?;
        super::first_run::check_tour_screens(t.browser).await
    };
    let outcome = visit.await;
    words::set_language(Language::English);
    outcome
}

async fn in_english(t: &mut Test) -> Result<()> {
    every_screen(t, Language::English).await
}

async fn in_french(t: &mut Test) -> Result<()> {
    every_screen(t, Language::French).await
}

async fn in_chinese(t: &mut Test) -> Result<()> {
    every_screen(t, Language::Chinese).await
}

in_both!(in_english);
alike_in_both!(in_french, in_chinese);
