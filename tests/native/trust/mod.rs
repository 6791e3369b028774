//! A fooled model does no harm unasked, private things stay private, and the death of the worker loses nothing.

mod hostile;
mod link_local;
mod privacy;
mod private_windows;
mod prompts;
mod revoking;
mod runs;
mod secrets;
mod writes;

use crate::harness::prelude::*;
use protocol::port::CardAnswer;
use tests::scenarios::steps::{click, is_card};
