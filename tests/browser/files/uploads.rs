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

in_both!(every_kind_of_control_takes_the_file);
