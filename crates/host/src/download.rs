//! A file that a page has the browser download, and the run's copy of it.

use crate::Blob;
use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use protocol::ids::Origin;
use std::rc::Rc;

/// The largest file that is fetched or kept.
pub const MAX_FILE_MEGABYTES: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Download {
    pub name: String,
    /// The site that served it, after redirects, or whose page made it.
    pub from: Option<Origin>,
    /// Where it could be fetched. `None` for a form's answer, and for what a page made itself.
    pub url: Option<String>,
    pub copy: DownloadCopy,
}

/// Why there is no copy, in a sentence for a model.
pub type NotKept = String;

/// The reason if nothing is known to be wrong with the file itself.
pub const NO_COPY: &str = "The browser saved it without giving a copy.";

/// The bytes, taken as they arrive, because no extension can read the file on the disk.
#[derive(Clone, Debug)]
pub struct DownloadCopy(pub Shared<LocalBoxFuture<'static, Result<Rc<Blob>, NotKept>>>);

impl DownloadCopy {
    pub fn new(arrival: impl Future<Output = Result<Blob, NotKept>> + 'static) -> Self {
        Self(arrival.map(|arrived| arrived.map(Rc::new)).boxed_local().shared())
    }
}

impl PartialEq for DownloadCopy {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Eq for DownloadCopy {}

/// Refuses a size that is past the limit.
pub fn check_download_size(size_bytes: u64) -> Result<(), NotKept> {
    match size_bytes > (MAX_FILE_MEGABYTES as u64) << 20 {
        true => Err(format!("It is larger than {MAX_FILE_MEGABYTES} MB, which is the limit.")),
        false => Ok(()),
    }
}
