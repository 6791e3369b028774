//! What the user is asked before a file is uploaded.

use super::*;

async fn each_upload_is_asked_with_its_file_and_a_denial_sends_nothing(t: &mut Test) -> Result<()> {
    let tab = t.page("<input type=file aria-label=Photo onchange=\"fetch('/upload', { method: 'POST' })\">").await?;
    let mut model = drive_with_files(t, &tab, Mode::Act, &[("id.txt", "text/plain", b"Ada")]).await?;
    let upload = json!({ "ref": "Photo", "file": "id.txt" });
    model.decision = Decision::Always;
    model.ok("upload_file", upload.clone()).await?;
    model.decision = Decision::Deny;
    assert_eq!(model.call("upload_file", upload).await?.status, ToolStatus::Denied);
    assert_eq!((card_effects(&model).len(), t.site.posts().len()), (2, 1));
    assert_contains(&json!(model.chat.events).to_string(), r#""values":[["File","id.txt"]]"#);
    Ok(())
}

natively!(each_upload_is_asked_with_its_file_and_a_denial_sends_nothing);
