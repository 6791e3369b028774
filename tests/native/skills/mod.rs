//! Skills, site adapters and memory.

mod adapters;
mod memory;
mod tools;

use crate::harness::prelude::*;
use protocol::cards::Effect;
use protocol::port::SetSkill;
use tests::scenarios::skills::*;
