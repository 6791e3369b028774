//! What a workflow asks of a table.

use protocol::workflow::FieldForm;

/// A parameter, as far as a table can fill it.
#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub name: String,
    /// What its field is called on the page, with and without its section.
    pub labels: Vec<String>,
    pub form: FieldForm,
    /// Given for this run, or else the default. `None` if it must be given.
    pub value: Option<String>,
    /// The user gave `value` for this run.
    pub is_given: bool,
    pub is_sign_in: bool,
    /// It names a file to upload.
    pub is_file: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub slots: Vec<Slot>,
    /// The names of the radio buttons, options and checkboxes that steps only click.
    pub clicked: Vec<String>,
    /// The variables that become columns of the results.
    pub outputs: Vec<String>,
    /// The names of the files at hand for uploads.
    pub files: Vec<String>,
}
