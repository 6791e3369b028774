//! The option that chooses a benchmark's browser.

use runner::Browser;

#[derive(clap::Args)]
pub struct Browsers {
    /// Only this browser
    #[arg(long, value_name = "chrome|firefox")]
    browser: Option<Browser>,
}

impl Browsers {
    pub fn chosen(self) -> Vec<Browser> {
        self.browser.map_or(Browser::ALL.to_vec(), |browser| vec![browser])
    }
}
