//! HTML drag and drop, and drags that pages build from pointer events.

use super::*;

async fn a_draggable_element_carries_its_data_to_a_drop_zone(t: &mut Test) -> Result<()> {
    let html = "<div draggable=true ondragstart=\"event.dataTransfer.setData('text/plain', 'card 7')\"
          ondragend=\"log.push('end')\">Card</div><p style='height: 1500px'></p>
        <div style='height: 80px' ondragover='return false' ondrop=\"log.push(event.dataTransfer.getData('text/plain'))\">Finished</div>";
    let (tab, mut p) = start(t, html).await?;
    p.ok("drag_drop", json!({ "from": "Card", "to": "Finished" })).await?;
    assert_eq!(log(&tab).await?, json!(["card 7", "end"]));
    refused(&mut p, "drag_drop", json!({ "from": "Card" })).await?;
    Ok(())
}

async fn a_handle_that_captures_the_pointer_follows_it(t: &mut Test) -> Result<()> {
    let html = "<div id=knob style='position: absolute; left: 100px; top: 100px; width: 40px; height: 40px'>Knob</div><script>
        let grip;
        knob.onpointerdown = event => { knob.setPointerCapture(event.pointerId); grip = [event.offsetX, event.offsetY] };
        knob.onpointermove = event => knob.hasPointerCapture(event.pointerId) && event.buttons == 1 &&
          Object.assign(knob.style, { left: event.clientX - grip[0] + 'px', top: event.clientY - grip[1] + 'px' });
        knob.onpointerup = () => log.push([knob.offsetLeft, knob.offsetTop])</script>";
    let (tab, mut p) = start(t, html).await?;
    p.ok("drag_drop", json!({ "from": "Knob", "dx": 400, "dy": -50 })).await?;
    p.ok("drag_drop", json!({ "from_x": 510, "from_y": 60, "to_x": 210, "to_y": 210 })).await?;
    assert_eq!(log(&tab).await?, json!([[500, 50], [200, 200]]));
    Ok(())
}

in_both!(a_draggable_element_carries_its_data_to_a_drop_zone, a_handle_that_captures_the_pointer_follows_it);
