//! Tables as Markdown.

/// The cells are taken to be Markdown already. Only what would break the table is escaped.
pub fn table(header: &[String], rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).fold(header.len(), usize::max);
    let line = |cells: &[String]| {
        let cell = |column| cells.get(column).map_or(String::new(), |text: &String| one_line(text));
        format!("| {} |", (0..width).map(cell).collect::<Vec<_>>().join(" | "))
    };
    let rule = format!("|{}", " --- |".repeat(width));
    [line(header), rule].into_iter().chain(rows.iter().map(|row| line(row))).collect::<Vec<_>>().join("\n")
}

fn one_line(text: &str) -> String {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("<br>").replace('|', "\\|")
}

/// Text that a Markdown viewer shows as it is, and never as a link, a picture or HTML.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if matches!(character, '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '~' | '&') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
