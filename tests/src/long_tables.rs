//! Long tables in software that others wrote, each with the rows that a saved file must have.

use crate::apps::{self, PASSWORD, Server};
use crate::prelude::*;
use anyhow::ensure;
use protocol::journal::Attachment;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

const PACKAGES: [&str; 7] = [
    "@tanstack/react-virtual@3.15.7",
    crate::scenarios::large_pages::GRID_PACKAGE,
    "datatables.net-dt@3.1.6",
    "datatables.net@3.1.6",
    "esbuild@0.28.2",
    "react-dom@19.3.1",
    "react@19.3.1",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Software {
    AgGrid,
    TanStackVirtual,
    DataTables,
    DjangoAdmin,
}

/// A table that is open in a tab.
pub struct LongTable {
    pub tab: Tab,
    /// With the header first.
    pub rows: Vec<Vec<String>>,
    software: Software,
    _server: Option<Server>,
    _folder: TempDir,
}

/// Serves the libraries below `/npm/`, and returns their folder.
pub fn mount_libraries(site: &Site) -> Result<PathBuf> {
    let modules = runner::npm::install("npm/tables", &PACKAGES)?;
    site.mount("/npm", &modules);
    Ok(modules)
}

/// Every tenth row is just the same as the one before it.
fn stock(count: usize) -> Vec<Vec<String>> {
    let row = |at: usize| vec![format!("SKU-{at}"), format!("Bolt {}", at % 97), (at % 7).to_string()];
    (0..count).map(|at| row(if at % 10 == 9 { at - 1 } else { at })).collect()
}

impl Software {
    pub const ALL: [Self; 4] = [Self::AgGrid, Self::TanStackVirtual, Self::DataTables, Self::DjangoAdmin];

    pub async fn open(self, t: &Test, count: usize) -> Result<LongTable> {
        let (folder, modules) = (tempfile::tempdir()?, mount_libraries(&t.site)?);
        let body = match self {
            Self::AgGrid => {
                "<script src=/npm/ag-grid-community/dist/ag-grid-community.min.js></script>
                 <div id=grid class=ag-theme-quartz style='height: 500px'></div><script>agGrid.createGrid(grid, {
                   columnDefs: [{ field: 'sku', filter: true }, { field: 'name' }, { field: 'stock' }],
                   rowData: stock.map(([sku, name, stock]) => ({ sku, name, stock })),
                 })</script>"
            }
            Self::TanStackVirtual => {
                let mut esbuild = Command::new(modules.join(".bin/esbuild"));
                esbuild.arg(runner::locate::workspace().join("tests/fixtures/libraries/virtual-list.js"));
                esbuild.args(["--bundle", "--minify"]).arg(format!("--outdir={}", folder.path().display()));
                apps::output(esbuild.env("NODE_PATH", modules))?;
                t.site.mount("/bundle", folder.path());
                "<div id=root></div><script src=/bundle/virtual-list.js></script>"
            }
            Self::DataTables => {
                "<link rel=stylesheet href=/npm/datatables.net-dt/css/dataTables.dataTables.min.css>
                 <script src=/npm/datatables.net/js/dataTables.min.js></script><table id=list></table>
                 <script>new DataTable('#list', {
                   data: stock, order: [], pageLength: 50, columns: [{ title: 'Sku' }, { title: 'Name' }, { title: 'Stock' }],
                 })</script>"
            }
            Self::DjangoAdmin => return django_users(t, folder, count).await,
        };
        let mut rows = stock(count);
        let tab = t.page(format!("<!doctype html><script>var stock = {}</script>{body}", json!(rows))).await?;
        tab.wait_for("document.body.innerText.includes('SKU-1')").await?;
        rows.insert(0, ["Sku", "Name", "Stock"].map(str::to_owned).into());
        Ok(LongTable { tab, rows, software: self, _server: None, _folder: folder })
    }
}

async fn django_users(t: &Test, folder: TempDir, count: usize) -> Result<LongTable> {
    let server = apps::django(folder.path()).await?;
    let create = format!(
        "from django.contrib.auth.models import User
User.objects.bulk_create(User(username=f'u{{at:05}}', email=f'{{at}}@example.org', last_name=f'Oar {{at % 97}}') for at in range({count}))"
    );
    apps::output(apps::python(folder.path())?.args(["manage.py", "shell", "-c", &create]))?;
    let tab = t.open(&format!("{}/admin/login/?next=/admin/auth/user/%3Fis_staff__exact=0", server.url)).await?;
    let sign_in = format!("id_username.value = 'admin'; id_password.value = {}", json!(PASSWORD));
    tab.eval(&format!("{sign_in}; setTimeout(() => id_password.form.submit(), 50)")).await?;
    // A script fails while one page replaces another.
    let is_listed = "return document.readyState === 'complete' && Boolean(window.result_list)";
    wait::until("the list of users", async || Ok(tab.eval(is_listed).await.ok().filter(|it| *it == true))).await?;
    let row = |at| {
        vec![format!("u{at:05}"), format!("{at}@example.org"), "-".into(), format!("Oar {}", at % 97), "False".into()]
    };
    let header = ["Username", "Email address", "First name", "Last name", "Staff status"].map(str::to_owned).into();
    let rows = std::iter::once(header).chain((0..count).map(row)).collect();
    Ok(LongTable { tab, rows, software: Software::DjangoAdmin, _server: Some(server), _folder: folder })
}

impl LongTable {
    /// Has a run save it with one call, and checks the file. Gives how long that call took, in milliseconds.
    pub async fn save_and_check(&self, t: &Test) -> Result<u64> {
        let is_paged = matches!(self.software, Software::DataTables | Software::DjangoAdmin);
        let arguments = json!({ "format": "csv", "filename": "long", "pages": is_paged.then_some(200) });
        t.model.script([call("save_data", arguments), done("Saved.")]);
        let run = t.act(&self.tab, "Save the table").await?.succeeded()?;
        let result = run.results().into_iter().next().context("there was no call")?;
        ensure!(
            result.status == ToolStatus::Ok && !result.text.contains("PARTIAL"),
            "{:?}: {}",
            self.software,
            result.text
        );
        ensure!(saved_file(&run.events).is_some_and(|file| file.caveat.is_empty()), "the card has a caveat");
        let saved = csv_lines(t, "long.csv").await?;
        let due: Vec<_> = self.rows.iter().map(|row| row.join(",")).collect();
        let wrong = (0..saved.len().max(due.len())).find(|at| saved.get(*at) != due.get(*at));
        ensure!(wrong.is_none(), "{:?}: {:?}", self.software, wrong.map(|at| (at, saved.get(at), due.get(at))));
        let time_of =
            |wanted: fn(&Body) -> bool| run.events.iter().find(|it| wanted(&it.body)).map_or(0, |it| it.at_ms);
        Ok(time_of(|it| matches!(it, Body::ToolResult { .. })) - time_of(|it| matches!(it, Body::Intent { .. })))
    }
}

/// The latest file among these events.
pub fn saved_file(events: &[protocol::journal::Event]) -> Option<&Attachment> {
    events.iter().rev().find_map(|event| if let Body::File(file) = &event.body { Some(file) } else { None })
}

/// Takes a saved CSV file from the downloads.
pub async fn csv_lines(t: &impl Harness, name: &str) -> Result<Vec<String>> {
    let text = String::from_utf8(t.take_download(name).await?)?;
    Ok(text.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect())
}
