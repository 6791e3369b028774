//! Work that leaves the page: fetching, research, documents, saving, uploads and hand-overs.

mod cookies;
mod documents;
mod downloads;
mod fetching;
mod hand_over;
mod paging;
mod saving;
mod tables;
mod uploads;

use crate::harness::prelude::*;
use tests::scenarios::checks::*;
use tests::scenarios::files::*;
