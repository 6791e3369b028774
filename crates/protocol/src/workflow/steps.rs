//! A workflow's steps, which form a tree.

use crate::cards::Effect;
use crate::defaults::is_default;
use crate::ids::Origin;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

/// The variable that counts a loop's turns, from 1.
pub const TURN: &str = "turn";

/// Its kind is told by the field that names it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[allow(clippy::large_enum_variant, reason = "nearly all steps are of the largest kind")]
pub enum Step {
    Tool(ToolStep),
    Read(ReadStep),
    ReadTable(ReadTableStep),
    ForEach(ForEachStep),
    If(IfStep),
    SignIn(SignInStep),
    Keep(KeepStep),
    Ask(AskStep),
    Model(ModelStep),
}

// Serde would only say that no kind fits, and not what is wrong with the one that was meant.
impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        type Parse = fn(Value) -> serde_json::Result<Step>;
        const KINDS: [(&str, Parse); 9] = [
            ("tool", |it| serde_json::from_value(it).map(Step::Tool)),
            ("read", |it| serde_json::from_value(it).map(Step::Read)),
            ("read_table", |it| serde_json::from_value(it).map(Step::ReadTable)),
            ("for_each", |it| serde_json::from_value(it).map(Step::ForEach)),
            ("if", |it| serde_json::from_value(it).map(Step::If)),
            ("sign_in", |it| serde_json::from_value(it).map(Step::SignIn)),
            ("keep", |it| serde_json::from_value(it).map(Step::Keep)),
            ("ask", |it| serde_json::from_value(it).map(Step::Ask)),
            ("model", |it| serde_json::from_value(it).map(Step::Model)),
        ];
        let fields = Map::deserialize(deserializer)?;
        match KINDS.iter().find(|(name, _)| fields.contains_key(*name)) {
            Some((_, parse)) => parse(fields.into()).map_err(D::Error::custom),
            None => Err(D::Error::custom(format!("a step needs one of {}", KINDS.map(|(name, _)| name).join(", ")))),
        }
    }
}

impl Step {
    pub fn as_tool(&self) -> Option<&ToolStep> {
        if let Self::Tool(step) = self { Some(step) } else { None }
    }

    pub fn site(&self) -> Option<&Origin> {
        match self {
            Self::Tool(step) => step.site.as_ref(),
            Self::Read(ReadStep { site, .. }) | Self::ReadTable(ReadTableStep { site, .. }) => Some(site),
            Self::ForEach(_) | Self::If(_) | Self::SignIn(_) | Self::Keep(_) | Self::Ask(_) | Self::Model(_) => None,
        }
    }

    /// The lists of steps within it.
    pub fn branches(&self) -> Vec<&Vec<Self>> {
        match self {
            Self::ForEach(ForEachStep { steps, .. }) | Self::SignIn(SignInStep { sign_in: steps, .. }) => vec![steps],
            Self::If(step) => vec![&step.steps, &step.otherwise],
            Self::Tool(_) | Self::Read(_) | Self::ReadTable(_) | Self::Keep(_) | Self::Ask(_) | Self::Model(_) => {
                Vec::new()
            }
        }
    }

    pub fn branches_mut(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::ForEach(ForEachStep { steps, .. }) | Self::SignIn(SignInStep { sign_in: steps, .. }) => vec![steps],
            Self::If(step) => vec![&mut step.steps, &mut step.otherwise],
            Self::Tool(_) | Self::Read(_) | Self::ReadTable(_) | Self::Keep(_) | Self::Ask(_) | Self::Model(_) => {
                Vec::new()
            }
        }
    }

    /// These steps, each followed by those within it.
    pub fn flatten(steps: &[Self]) -> Vec<&Self> {
        let mut all = Vec::new();
        for step in steps {
            all.push(step);
            all.extend(step.branches().into_iter().flat_map(|branch| Self::flatten(branch)));
        }
        all
    }

    pub fn edit_each(steps: &mut [Self], edit: &mut dyn FnMut(&mut Self)) {
        for step in steps {
            edit(step);
            step.branches_mut().into_iter().for_each(|branch| Self::edit_each(branch, edit));
        }
    }

    /// Its own texts that may refer to parameters and variables.
    pub fn templates_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Tool(step) => {
                let arguments = step.arguments.values_mut();
                let arguments = arguments.filter_map(|it| if let Value::String(text) = it { Some(text) } else { None });
                arguments.chain(step.target.iter_mut().flat_map(ElementLocator::templates_mut)).collect()
            }
            Self::Read(ReadStep { from, .. }) => vec![&mut from.label, &mut from.text, &mut from.row, &mut from.under],
            Self::If(IfStep { condition: Condition::Text(text), .. }) => vec![text],
            Self::If(IfStep { condition: Condition::Control(control), .. }) => control.templates_mut().into(),
            Self::If(IfStep { condition: Condition::Equal(texts), .. }) => texts.iter_mut().collect(),
            Self::Keep(step) => vec![&mut step.name],
            Self::Ask(step) => [&mut step.question].into_iter().chain(&mut step.options).collect(),
            Self::Model(step) => vec![&mut step.prompt],
            Self::ReadTable(_) | Self::ForEach(_) | Self::If(_) | Self::SignIn(_) => Vec::new(),
        }
    }
}

/// Calls a tool that acts, loads or saves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ToolStep {
    pub tool: String,
    /// The tool's arguments without `ref`, which is found from `target` at each replay.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: Map<String, Value>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<ElementLocator>,
    /// The only site that it may touch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub site: Option<Origin>,
    /// What an approval of the workflow lets it do without a card of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expectation,
    /// The step is passed over if its control is missing and the page is ready for the next required step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
}

/// Finds a control again by what a person would see: its role, its name and the text near it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ElementLocator {
    pub role: String,
    pub name: String,
    /// What its row or section must say. `*` stands for any words.
    #[serde(skip_serializing_if = "is_default")]
    pub near: String,
    /// The columns that `near` is about, for when the table has gained others or has them in another order.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: Vec<String>,
    /// All the text of its row or section, which settles a tie.
    #[serde(skip_serializing_if = "is_default")]
    pub context: String,
    /// The frames around it, outermost first.
    #[serde(skip_serializing_if = "is_default")]
    pub frames: Vec<String>,
    /// Which of the controls that fit it is: a number from 1 such as `{{turn}}`, `last`, or `2 of 3` while there are
    /// just three.
    #[serde(skip_serializing_if = "is_default")]
    pub nth: String,
}

impl ElementLocator {
    pub fn templates_mut(&mut self) -> [&mut String; 4] {
        [&mut self.name, &mut self.near, &mut self.context, &mut self.nth]
    }
}

/// What a step brought about when it was recorded. `*` stands for any words or any part of a path, and `#` for one that
/// has a digit or names a day or a month.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    /// The writes that it makes, each as a method and a path: `POST /members/#`.
    #[serde(skip_serializing_if = "is_default")]
    pub sends: Vec<String>,
    /// The server answers with a redirect.
    #[serde(skip_serializing_if = "is_default")]
    pub redirects: bool,
    /// The path that it leads to.
    #[serde(skip_serializing_if = "is_default")]
    pub path: String,
    /// The toast or alert that confirms it.
    #[serde(skip_serializing_if = "is_default")]
    pub message: String,
    /// A line that it shows.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// What was typed is gone from the fields afterwards.
    #[serde(skip_serializing_if = "is_default")]
    pub clears: bool,
    /// It begins a download.
    #[serde(skip_serializing_if = "is_default")]
    pub download: bool,
    /// The page has a sign-in form afterwards.
    #[serde(skip_serializing_if = "is_default")]
    pub sign_in: bool,
    /// Errors and warnings that it shows even when it works.
    #[serde(skip_serializing_if = "is_default")]
    pub ignores: Vec<String>,
}

/// Reads a value of the page into a variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ReadStep {
    /// The variable's name.
    pub read: String,
    pub from: ValueLocator,
    /// The site that the value must be on.
    pub site: Origin,
}

/// Finds a value by the words around it. Each is a whole cell or line, in which `*` stands for any words, and `#` for one
/// that has a digit or names a day or a month. If several different values fit, none is taken.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ValueLocator {
    /// Its column's heading, its field's name, or the text just before it.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// Its cell or line, with `{}` for the value, or `{#}` for a value that has a digit. By default, all of it.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// Another cell of its row or card.
    #[serde(skip_serializing_if = "is_default")]
    pub row: String,
    /// The column of that cell.
    #[serde(skip_serializing_if = "is_default")]
    pub row_label: String,
    /// A heading above it, or the page's title.
    #[serde(skip_serializing_if = "is_default")]
    pub under: String,
    /// If set, the value is a number that the page writes with this mark. It is taken in the form `1234.5`.
    #[serde(skip_serializing_if = "is_default")]
    pub decimal_mark: Option<char>,
}

/// Reads a table or a run of cards into a list, across its pages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ReadTableStep {
    /// The list's name.
    pub read_table: String,
    /// For each variable of an item, the column that it comes from. `Name url` is the address of the link in `Name`.
    #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, String>"))]
    pub columns: Map<String, Value>,
    /// The site that the table must be on.
    pub site: Origin,
    /// Only this many pages are read. By default all are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pages: Option<u32>,
}

/// Takes its steps once for each item of a list. They have the item's values as variables, and its number as `turn`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ForEachStep {
    /// The list: one that was read, or the `list` of some parameters.
    pub for_each: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct IfStep {
    #[serde(rename = "if")]
    pub condition: Condition,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    #[serde(rename = "else", default, skip_serializing_if = "is_default")]
    pub otherwise: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// The page shows this line. `*` stands for any words.
    Text(String),
    /// The page has this control.
    Control(ElementLocator),
    /// The two texts are the same, whatever their case.
    Equal([String; 2]),
    /// Whether this is the last turn of the loop around it.
    LastTurn(bool),
}

/// Signs in, if the page asks for that. It is also used when the session expires later on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SignInStep {
    pub sign_in: Vec<Step>,
    /// The address that signing in led to. It is loaded if the user is signed in already, but on another page.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lands_on: String,
}

/// Waits for the download that an earlier step began, and keeps it for the results or for an upload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct KeepStep {
    /// The variable that gets the file's name.
    pub keep: String,
    /// Saves a copy under this name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
}

/// Asks the user for a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AskStep {
    /// The variable that gets the answer.
    pub ask: String,
    pub question: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Vec<String>,
}

/// Has the model write a value. It gets no tools.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ModelStep {
    /// The variable that gets the value. An object's properties become variables too, and an array of objects is a list.
    pub model: String,
    pub prompt: String,
    /// A JSON Schema for the value, of `type`, `enum`, `properties`, `items` and `description`. By default it is a text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub schema: Map<String, Value>,
    /// The model is sent the page too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub page: bool,
}
