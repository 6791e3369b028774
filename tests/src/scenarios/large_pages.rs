//! Pages with many rows.

pub const GRID_PACKAGE: &str = "ag-grid-community@32.3.9";

/// AG Grid, which renders only the rows in sight. The site must have [`GRID_PACKAGE`] mounted.
pub fn grid(rows: usize) -> String {
    format!(
        "<!doctype html><script src=/npm/ag-grid-community/dist/ag-grid-community.min.js></script>
         <div id=grid class=ag-theme-quartz style='height: 500px'></div><script>
         agGrid.createGrid(grid, {{
           columnDefs: [{{ field: 'sku', filter: true }}, {{ field: 'name' }}, {{ field: 'stock' }}],
           rowData: Array.from({{ length: {rows} }}, (_, at) => ({{ sku: `SKU-${{at}}`, name: `Bolt ${{at}}`, stock: at % 7 }})),
         }})</script>"
    )
}

/// Each row has a link and a button, which names the row above the table.
pub fn long_table(rows: usize) -> String {
    let row =
        |at| format!("<tr><td><a href=/{at}>Row {at}</a><td>City {}<td>{}<td><button>Edit</button>", at % 50, at * 7);
    format!(
        "<!doctype html><p id=news>Nothing is being edited</p><table><tr><th>Name<th>City<th>Amount<th>Action{}</table>
         <script>onclick = (event) => news.textContent = `Editing ${{event.target.closest('tr').cells[0].textContent}}`</script>",
        (0..rows).map(row).collect::<String>()
    )
}
