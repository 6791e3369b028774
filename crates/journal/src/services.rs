//! What all conversations share.

use crate::records::Records;
use host::Clock;
use host::Store;
use host::User;
use std::rc::Rc;

/// The models are not among these, so that no layer below the model loop can ask one.
#[derive(Clone)]
pub struct Services {
    pub records: Rc<Records>,
    pub store: Rc<dyn Store>,
    pub clock: Rc<dyn Clock>,
    pub user: Rc<dyn User>,
}
