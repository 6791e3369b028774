//! An attachment reaches the server whole, however the page asks for it, and no picker opens.

use super::*;

const SEND: &str = "function send(files) {
        const body = new FormData();
        body.append('file', files[0]);
        fetch('/upload', { method: 'POST', body });
    }
    const [pick, zone] = ['pick', 'zone'].map(id => document.getElementById(id));";

async fn every_kind_of_control_takes_the_file(t: &mut Test) -> Result<()> {
    let bytes = pdf::of_text(&["Ada Lovelace, engineer"]);
    let hidden = "<input type=file hidden id=other><button id=pick>Upload</button><input type=file hidden id=input>";
    let changed = "input.onchange = () => send(input.files);";
    let cases = [
        ("<label>Upload <input type=file id=input></label>", changed.to_owned()),
        (
            "<label for=input style='cursor: pointer'>Upload</label><input type=file hidden id=input>",
            changed.to_owned(),
        ),
        (hidden, format!("{changed} pick.onclick = () => input.click();")),
        (hidden, format!("{changed} pick.onclick = () => setTimeout(() => input.showPicker(), 50);")),
        (
            "<button id=pick>Upload</button>",
            format!(
                "pick.onclick = () => {{ const input = document.createElement('input'); input.type = 'file'; {changed} input.click() }};"
            ),
        ),
        (
            "<div id=zone><p>Upload</p></div>",
            "zone.ondragover = event => event.dataTransfer.types.includes('Files') && event.preventDefault();
             zone.ondrop = event => (event.preventDefault(), send(event.dataTransfer.files));"
                .to_owned(),
        ),
    ];
    t.site.set_csp(STRICT_CSP);
    for (number, (html, script)) in cases.iter().enumerate() {
        t.site.serve(&format!("/{number}.js"), Response::script(format!("{SEND}{script}")));
        let tab = t.page(format!("{html}<button>Help</button><script src=/{number}.js></script>")).await?;
        let mut model = drive_with_files(t, &tab, Mode::Act, &[("Résumé 世界.pdf", "application/pdf", &bytes)]).await?;
        if number == 2 {
            assert_contains(&model.ok("click_ax", json!({ "ref": "Upload" })).await?, "use upload_file");
            assert_contains(
                &failed_call(&mut model, "upload_file", json!({ "ref": "Help", "file": 1 })).await?,
                "takes no file",
            );
        }
        let text =
            model.ok("upload_file", json!({ "ref": "Upload", "file": 1 })).await.with_context(|| script.clone())?;
        assert_eq!(t.site.posts().len(), number + 1, "{html} {script} {text}");
        assert_uploaded(&t.site.posts()[number], "Résumé 世界.pdf", "application/pdf", &bytes);
        model.finish().await?;
    }
    Ok(())
}

async fn a_page_that_uses_the_file_system_picker_takes_the_file(t: &mut Test) -> Result<()> {
    t.site.mount_npm(&[FS_ACCESS])?;
    let script = format!(
        "import {{ fileOpen }} from '/npm/browser-fs-access/dist/index.modern.js'; {SEND}
         pick.onclick = async () => send(await fileOpen({{ multiple: true, extensions: ['.txt'] }}));
         zone.onclick = async () => send([await fileOpen({{ mimeTypes: ['image/*'], excludeAcceptAllOption: true }})]);"
    );
    let html =
        format!("<button id=pick>Notes</button><button id=zone>Photo</button><script type=module>{script}</script>");
    let tab = t.page(html).await?;
    let mut model = drive_with_files(t, &tab, Mode::Act, &[("notes.txt", "text/plain", b"Ada")]).await?;
    assert_contains(&model.ok("click_ax", json!({ "ref": "Notes" })).await?, "use upload_file");
    if t.browser == Browser::Chrome {
        let refusal = failed_call(&mut model, "upload_file", json!({ "ref": "Photo", "file": 1 })).await?;
        assert_contains(&refusal, "image/*");
    }
    model.ok("upload_file", json!({ "ref": "Notes", "file": 1 })).await?;
    assert_eq!(t.site.posts().len(), 1);
    assert_uploaded(&t.site.posts()[0], "notes.txt", "text/plain", b"Ada");
    model.finish().await?;
    // A wrapper is a proxy, whose source has no name.
    tab.wait_for("[window.showOpenFilePicker, URL.revokeObjectURL].every(it => !it || `${it}`.includes(it.name))")
        .await?;
    Ok(())
}

in_both!(every_kind_of_control_takes_the_file, a_page_that_uses_the_file_system_picker_takes_the_file);
