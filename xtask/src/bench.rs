//! `cargo xtask bench`: builds what a benchmark needs, and runs it.

use crate::process::{self, CommandExt};
use crate::{build, setup};
use anyhow::Result;
use runner::Browser;
use std::process::ExitCode;

pub fn bench(mut profile: build::Profile, mut arguments: Vec<String>) -> Result<ExitCode> {
    profile.fast |= arguments.extract_if(.., |argument| argument == "--fast").count() > 0;
    if arguments.first().is_some_and(|name| name == "read") {
        setup::poppler::ensure()?;
        setup::node()?;
        arguments.push(format!("--module={}", build::module("documents", profile)?.display()));
    } else if !arguments.is_empty() {
        if ["edits", "gate", "rows", "sign-ins", "tasks"].contains(&arguments[0].as_str()) {
            setup::web_apps::ensure()?;
        }
        setup::for_running(&Browser::ALL)?;
        setup::node()?;
        build::build(profile)?;
    }
    let target = ["--features", "tests/bench", "--bin", "bench"];
    process::cargo().arg("build").args(target).run()?;
    let status = process::cargo().args(["run", "--quiet"]).args(target).arg("--").args(arguments).status()?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
