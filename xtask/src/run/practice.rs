//! Serves the practice page, on which nothing that the agent does has consequences.

use anyhow::Result;
use axum::http::header::CONTENT_TYPE;
use axum::response::Html;
use axum::routing::{get, post};
use axum::{Form, Router};
use tokio::net::TcpListener;

/// Tried first, because an "always" permission is for one origin, port included.
const USUAL_PORT: u16 = 4780;

/// Returns the page's address.
pub async fn serve() -> Result<String> {
    let listener = match TcpListener::bind(("127.0.0.1", USUAL_PORT)).await {
        Ok(listener) => listener,
        Err(_) => TcpListener::bind("127.0.0.1:0").await?,
    };
    let url = format!("http://{}/", listener.local_addr()?);
    let routes = Router::new()
        .route("/", get(Html(include_str!("../../assets/practice/index.html"))))
        .route("/style.css", get(([(CONTENT_TYPE, "text/css")], include_str!("../../assets/practice/style.css"))))
        .route("/icon.svg", get(([(CONTENT_TYPE, "image/svg+xml")], include_str!("../../../icons/icon.svg"))))
        .route("/book", post(async |Form(fields): Form<Vec<(String, String)>>| Html(confirmation(&fields))));
    tokio::spawn(axum::serve(listener, routes).into_future());
    Ok(url)
}

fn confirmation(fields: &[(String, String)]) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    let rows: String = fields
        .iter()
        .map(|(name, value)| format!("<tr><th>{}</th><td>{}</td></tr>", escape(name), escape(value)))
        .collect();
    include_str!("../../assets/practice/booked.html").replace("<!-- ROWS -->", &rows)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_confirmation_shows_values_as_text() {
        let page = super::confirmation(&[("Name".into(), "<b>A&B".into())]);
        assert!(page.contains("<tr><th>Name</th><td>&lt;b>A&amp;B</td></tr>"), "{page}");
    }
}
