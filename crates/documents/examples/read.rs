//! Prints a file's text, or with `--table` its header and rows: `cargo run -p documents --example read FILE`.

use documents::{ReadOptions, Source, TableOptions};
use std::process::ExitCode;

fn read(path: &str, as_table: bool) -> Result<String, Box<dyn std::error::Error>> {
    let (bytes, source) = (std::fs::read(path)?, Source { name: Some(path.into()), ..Source::default() });
    Ok(if as_table {
        serde_json::to_string(&documents::read_rows(&bytes, &source, &TableOptions::default())?)?
    } else {
        documents::read(&bytes, &source, &ReadOptions::default())?.text()
    })
}

fn main() -> ExitCode {
    let (flags, paths): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--table");
    let outcome = paths.first().map_or(Err("Name a file.".into()), |path| read(path, !flags.is_empty()));
    match outcome {
        Ok(text) => println!("{text}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
