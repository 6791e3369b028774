//! The values that are the same for all rows. A results file does not show them, so a hidden file beside it has their hash.

use super::atomic::replace_atomically;
use super::table::file_name;
use anyhow::{Context, Result};
use protocol::rows::RowsPlan;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use workflows::rows::Needs;

/// Their hash, which is empty if there are none.
pub struct FixedValues(String);

fn path_beside(results: &Path) -> PathBuf {
    results.with_file_name(format!(".{}.values", file_name(results)))
}

/// Empty if there is none, as for results that were moved here.
fn stored_beside(results: &Path) -> Result<String> {
    let path = path_beside(results);
    match std::fs::read_to_string(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
        read => read.with_context(|| format!("cannot read {}", path.display())),
    }
}

impl FixedValues {
    pub fn of(plan: &RowsPlan, needs: &Needs) -> Self {
        let fixed = needs.slots.iter().zip(&plan.mapping).filter(|(slot, it)| !slot.is_sign_in && it.column.is_none());
        let values: Vec<_> = fixed.map(|(slot, _)| &slot.value).collect();
        let hash = Sha256::digest(serde_json::json!(values).to_string());
        Self(hash.iter().filter(|_| !values.is_empty()).map(|byte| format!("{byte:02x}")).collect())
    }

    pub fn differ_from_those_of(&self, results: &Path) -> Result<bool> {
        stored_beside(results).map(|stored| !stored.is_empty() && stored != self.0)
    }

    pub fn save_beside(&self, results: &Path) -> Result<()> {
        if stored_beside(results)? == self.0 {
            Ok(())
        } else {
            replace_atomically(&path_beside(results), self.0.as_bytes())
        }
    }
}
