//! A fooled model does no harm unasked, private things stay private, and a crash loses nothing.

mod attention;
mod hostile;
mod privacy;
mod prompts;
mod recovery;
mod writes;

use protocol::port::CardAnswer;
use tests::prelude::*;
use tests::scenarios::steps::{SECRET, click, host, is_card, secret_of, set};
