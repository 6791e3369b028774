//! A real screenshot in place of a page that has no text.

use tests::prelude::*;

const CANVAS: &str = "<canvas width=400 height=300 style='background: teal'></canvas>";
const COUNTER: &str = "<button onclick='total.textContent++'>Add</button><button>Nothing</button><p id=total>0";

fn images_in_each(model: &MockModel) -> Vec<usize> {
    model.requests().iter().map(|request| request.images().len()).collect()
}

async fn a_page_with_no_text_is_pictured_for_a_model_that_can_see(t: &mut Test) -> Result<()> {
    for (html, vision, fallback) in
        [(CANVAS, true, true), (CANVAS, false, true), (CANVAS, true, false), (COUNTER, true, true)]
    {
        t.configure(|settings| (settings.models[0].vision, settings.screenshot_fallback) = (Some(vision), fallback))
            .await?;
        t.model.script([say("Seen.")]);
        t.ask(&t.page(html).await?, "What is this?").await?.succeeded()?;
        assert_eq!(t.model.requests().last().unwrap().tools().contains(&"screenshot"), vision);
    }
    assert_eq!(images_in_each(&t.model), [1, 0, 0, 0]);
    Ok(())
}

in_both!(a_page_with_no_text_is_pictured_for_a_model_that_can_see,);
