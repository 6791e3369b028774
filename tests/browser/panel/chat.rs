//! Writing to the agent and reading what it answers.

use super::*;

async fn a_typed_task_submits_a_form_after_one_approval(t: &mut Test) -> Result<()> {
    t.site.set_csp(STRICT_CSP);
    t.site.page("/join", "<h1>Welcome aboard</h1>");
    let (_, panel) = open_page_and_panel(t).await?;
    t.model.script([
        set_field("textbox", "Name", "Ada Lovelace"),
        set_field("textbox", "Email", "ada@example.org"),
        call("click_ax", json!({ "ref": control("button", "Join") })),
        done("You have **joined**."),
    ]);
    panel.press("Act").await?;
    panel.click("#message").await?;
    panel.type_keys("Sign up Ada Lovelace, ada@example.org\n").await?;

    panel.wait_for_text(&format!("Let Outrigger act on {}?", t.site.origin())).await?;
    assert_eq!(t.model.requests().len(), 1, "the run waits for the answer");
    assert!(t.model.requests()[0].text().contains("Sign up Ada Lovelace, ada@example.org"));
    panel.press("Allow for this task").await?;
    panel.wait_for_end("You have joined.").await?;

    let [post] = &t.site.posts()[..] else { panic!("not one submission: {:?}", t.site.posts()) };
    assert_eq!([post.field("name").unwrap(), post.field("email").unwrap()], ["Ada Lovelace", "ada@example.org"]);
    assert_eq!(panel.texts(".record").await?, [format!("You allowed {} for this task", t.site.origin())]);
    let steps = ["Set “Name” to “Ada Lovelace”", "Set “Email” to “ada@example.org”", "Click “Join”"];
    assert_eq!(panel.texts(".step summary").await?, steps);
    assert!(!panel.text().await?.contains("Welcome aboard"), "results are folded away");
    panel.press("Click “Join”").await?;
    panel.wait_for_text("Welcome aboard").await
}

async fn an_answer_streams_shows_once_and_takes_a_follow_up(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    let latch = Latch::default();
    let reply = Reply::default().think("A private thought").say("A **sign-up** form").hold(&latch).say(" for sailors.");
    t.model.script([reply.usage(1_000, 50), say("Three fields.").usage(1_550, 50)]);
    panel.write("What is this?").await?;
    panel.wait_for_text("A sign-up form").await?;
    assert_eq!(panel.texts(".streaming strong").await?, ["sign-up"]);
    assert!(!t.model.requests()[0].tools().contains(&"click_ax"), "Ask is the default");

    latch.open();
    panel.wait_for_end("for sailors.").await?;
    assert_eq!(panel.texts(".reply").await?, ["A sign-up form for sailors."]);
    assert!(!panel.text().await?.contains("A private thought"));
    panel.press("Reasoning").await?;
    panel.wait_for_text("A private thought").await?;

    panel.write("How many fields?").await?;
    panel.wait_for_end("Three fields.").await?;
    assert!(t.model.requests()[1].text().contains("What is this?"));
    assert_eq!(panel.texts(".meter summary").await?, ["10% context · 2.6k tokens · cost unknown"]);

    t.model.script([say("Afresh.")]);
    panel.press("New conversation").await?;
    panel.wait_for_text("What can I do for you here?").await?;
    panel.write("Hello").await?;
    panel.wait_for_end("Afresh.").await?;
    assert!(!t.model.requests()[2].text().contains("What is this?"));
    Ok(())
}

async fn an_answer_adds_no_markup_and_loads_nothing(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    let image = t.site.url("/pixel.png");
    t.model.script([say(&format!(
        "<b>raw</b> ![chart]({image}) [run](javascript:void(0)) [bank.test](https://other.test/)\n\n\
         |Boat|Fee|\n|-|-|\n|Dinghy|5|\n\n```\nlet a = 1;\n```\nEnd."
    ))]);
    panel.write("Show me").await?;
    panel.wait_for_end("End.").await?;
    assert_eq!(panel.texts(".reply :is(b, img)").await?, [""; 0]);
    assert!(panel.text().await?.contains("<b>raw</b>"));
    let host = image.split(['/', ':']).nth(3).unwrap();
    assert_eq!(panel.texts(".reply a").await?, [&format!("chart ({host})"), "bank.test (other.test)"]);
    assert_eq!(panel.texts(".reply :is(th, td, pre)").await?, ["Boat", "Fee", "Dinghy", "5", "let a = 1;"]);
    assert!(t.site.requests().iter().all(|request| request.path != "/pixel.png"));
    Ok(())
}

async fn a_long_answer_is_followed_and_its_beginning_is_left_alone(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    let part = |range: std::ops::Range<u32>| {
        range.map(|n| format!("Paragraph_{n}_{}.\n\n", "x".repeat(60))).collect::<String>()
    };
    let gates: [Latch; 3] = Default::default();
    let reply = say(&part(0..80)).hold(&gates[0]).say(&part(80..160)).hold(&gates[1]).say(&part(160..200));
    t.model.script([reply.hold(&gates[2])]);
    panel.write("Go on at length").await?;
    panel.wait_for_text("Paragraph_79_").await?;
    let watch = "window.changes = 0;
        new window.MutationObserver(() => window.changes++).observe(document.querySelector('.piece'),
          { subtree: true, childList: true, characterData: true });
        window.first = document.querySelector('.piece p');";
    panel.eval(watch).await?;

    gates[0].open();
    panel.wait_for_text("Paragraph_159_").await?;
    assert_eq!(panel.eval("return [window.changes, window.first.isConnected]").await?, json!([0, true]));
    let at_end =
        "(pane => pane.scrollHeight - pane.scrollTop - pane.clientHeight < 2)(document.querySelector('.thread'))";
    panel.wait_for(at_end).await?;

    panel.eval("document.querySelector('.thread').scrollTop = 100").await?;
    panel.wait_for(&pressable(&t!("to-end")).replace(".find(", ".some(")).await?;
    gates[1].open();
    panel.wait_for_text("Paragraph_199_").await?;
    assert_eq!(panel.eval("return document.querySelector('.thread').scrollTop").await?, 100);
    panel.press(&t!("to-end")).await?;
    panel.wait_for(at_end).await?;
    gates[2].open();
    Ok(())
}

async fn keys_of_an_input_method_neither_send_nor_stop(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    let latch = Latch::default();
    t.model.script([say("好的 ").hold(&latch).say("完成")]);
    panel.fill("#message", "你好").await?;
    panel.compose("#message").await?;
    panel.type_keys("!\n\n").await?;
    panel.wait_for_text("好的").await?;
    panel.wait_for_value("#message", "").await?;
    panel.fill("#message", "再").await?;
    panel.compose("#message").await?;
    latch.open();
    panel.wait_for_end("完成").await?;
    assert_eq!(panel.texts(".user").await?, ["You: 你好!"]);
    assert!(!panel.text().await?.contains("Stopped"));
    Ok(())
}

in_both!(
    a_typed_task_submits_a_form_after_one_approval,
    an_answer_adds_no_markup_and_loads_nothing,
    a_long_answer_is_followed_and_its_beginning_is_left_alone,
    keys_of_an_input_method_neither_send_nor_stop
);
alike_in_both!(an_answer_streams_shows_once_and_takes_a_follow_up);
