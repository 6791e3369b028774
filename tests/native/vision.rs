//! When the loop takes a screenshot unasked, and which model is sent it.

use crate::harness::prelude::*;
use protocol::ids::ModelId;
use protocol::model::ModelSettings;

const CANVAS: &str = "<canvas width=400 height=300 style='background: teal'></canvas>";
const COUNTER: &str = "<button onclick='total.textContent++'>Add</button><button>Nothing</button><p id=total>0";

fn images_in_each(model: &MockModel) -> Vec<usize> {
    model.requests().iter().map(|request| request.images().len()).collect()
}

async fn only_an_action_that_changes_the_page_is_pictured(t: &mut Test) -> Result<()> {
    t.configure(|settings| (settings.models[0].vision, settings.screenshot_after_action) = (Some(true), true)).await?;
    let click = |name| call("click_ax", json!({ "ref": name }));
    t.model.script([click("Add"), click("Nothing"), click("Add"), done("Two.")]);
    t.act(&t.page(COUNTER).await?, "Add two").await?.succeeded()?;
    assert_eq!(images_in_each(&t.model), [0, 1, 1, 2]);
    Ok(())
}

async fn a_describer_puts_a_screenshot_into_words_for_a_model_that_cannot_see(t: &mut Test) -> Result<()> {
    let describer = MockModel::start()?;
    t.configure(|settings| {
        settings.models[0].vision = Some(false);
        settings.models.push(ModelSettings { id: ModelId("eyes".into()), ..describer.settings() });
        settings.describer = Some(ModelId("eyes".into()));
    })
    .await?;
    describer.script([say("A teal rectangle."), Reply::error(401, "Incorrect API key")]);
    t.model.script([call("screenshot", json!({})), say("It is teal.")]);
    let run = t.ask(&t.page(CANVAS).await?, "What colour is it?").await?.succeeded()?;

    assert_eq!((images_in_each(&t.model), images_in_each(&describer)), (vec![0, 0], vec![1, 1]));
    let described = describer.request(0).await?;
    assert_eq!(described.body["temperature"].as_f64(), Some(0.0));
    assert!(!described.text().contains("What colour"));
    assert!(t.model.request(0).await?.last().contains("A teal rectangle."));
    assert!(t.model.request(1).await?.last().contains("could not be described"));
    assert!(run.notices().iter().any(|notice| notice.text.contains("key")), "{:?}", run.notices());
    Ok(())
}

async fn a_model_that_refuses_images_goes_on_without_them(t: &mut Test) -> Result<()> {
    t.model.policy(|request| match request.images().len() {
        0 => say("There is only a canvas."),
        _ => Reply::error(400, "This model does not support image input"),
    });
    t.configure(|settings| settings.models[0].vision = Some(true)).await?;
    let first = t.ask(&t.page(CANVAS).await?, "What is this?").await?.succeeded()?;
    let second = t.ask(&t.page(CANVAS).await?, "And this?").await?.succeeded()?;
    assert_eq!(images_in_each(&t.model), [1, 0, 0]);
    assert_eq!([first.notices().len(), second.notices().len()], [1, 0]);
    Ok(())
}

async fn a_server_that_limits_images_is_sent_the_latest(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models[0].vision = Some(true)).await?;
    t.model.policy(|request| match (request.index, request.images().len()) {
        (_, 2..) => Reply::error(400, "At most 1 image(s) may be provided in one request."),
        (0, _) => call("screenshot", json!({})),
        _ => say("Teal."),
    });
    t.ask(&t.page(CANVAS).await?, "What is this?").await?.succeeded()?;
    assert_eq!(images_in_each(&t.model), [1, 2, 1]);
    Ok(())
}

natively!(
    only_an_action_that_changes_the_page_is_pictured,
    a_describer_puts_a_screenshot_into_words_for_a_model_that_cannot_see,
    a_model_that_refuses_images_goes_on_without_them,
    a_server_that_limits_images_is_sent_the_latest
);
