//! A cell as it is written to a file.

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Text(&'a str),
    /// With a decimal point and no grouping.
    Number(&'a str),
}
