//! The steps of a test run, with how each ended and how long it took.

use anyhow::{Result, ensure};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

/// Runs every step even after one has failed, so that one run shows all that is wrong. Threads may share it.
#[derive(Default)]
pub struct Report(Mutex<Vec<FinishedStep>>);

struct FinishedStep {
    name: &'static str,
    passed: bool,
    seconds: u64,
}

impl Report {
    /// Returns whether the step passed.
    pub fn step(&self, name: &'static str, work: impl FnOnce() -> Result<()>) -> bool {
        eprintln!("\n== {name}");
        let start = Instant::now();
        let passed = work().inspect_err(|error| eprintln!("error in {name}: {error:#}")).is_ok();
        let step = FinishedStep { name, passed, seconds: start.elapsed().as_secs() };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(step);
        passed
    }

    pub fn finish(self) -> Result<()> {
        let steps = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        eprintln!();
        for FinishedStep { name, passed, seconds } in &steps {
            eprintln!("{:<6} {seconds:>4} s  {name}", if *passed { "ok" } else { "FAILED" });
        }
        ensure!(steps.iter().all(|step| step.passed), "not all steps passed");
        Ok(())
    }
}
