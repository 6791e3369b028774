//! Pages whose controls report to the server by calling `did(what)`.

use crate::{Harness, Site};
use anyhow::Result;

pub async fn open<T: Harness>(t: &T, html: &str) -> Result<T::Tab> {
    t.site().page("/did", "<p>Done");
    t.page(format!("<script>function did(what) {{ fetch('/did?' + what) }}</script>{html}")).await
}

/// The query of each report, in order.
pub fn arrived(site: &Site) -> Vec<String> {
    site.requests().into_iter().filter(|request| request.path == "/did").map(|request| request.query).collect()
}
