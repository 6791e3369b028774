//! What a workflow must know of a tool in order to record a call as a step, and to repeat it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recording {
    /// No workflow may use the tool.
    Never,
    Step(StepRule),
    /// A call is recorded as one of another tool, which names its control by a step's target.
    As {
        tool: &'static str,
        /// The argument by which a call may give a point. That stands for a control only if it is on a simple one.
        point_argument: Option<&'static str>,
    },
}

impl Recording {
    pub const fn step(kind: StepKind) -> Self {
        Self::Step(StepRule::new(kind))
    }

    /// `Some` if a workflow may use the tool.
    pub fn rule(self) -> Option<StepRule> {
        match self {
            Self::Step(rule) => Some(rule),
            Self::Never | Self::As { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StepRule {
    pub kind: StepKind,
    pub target: StepTarget,
    pub input: Option<StepInput>,
    /// A replay may pass over the step.
    pub optional: bool,
    /// A call that has this argument is not recorded: it holds data that the model copied out, which would go stale.
    pub stale_argument: Option<&'static str>,
    /// The tool that does the same by its `text` argument, for a target that is no control.
    pub by_text: Option<&'static str>,
}

impl StepRule {
    pub const fn new(kind: StepKind) -> Self {
        Self { kind, target: StepTarget::Ref, input: None, optional: false, stale_argument: None, by_text: None }
    }

    pub fn address_argument(self) -> Option<&'static str> {
        if let Some(StepInput::Address(name)) = self.input { Some(name) } else { None }
    }
}

/// What a step does, as far as that decides whether it may be dropped, repeated or checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StepKind {
    /// Replaces a field's value, and sends it only if `submit` is given.
    SetsField,
    /// Adds to a field's text.
    Types,
    /// Sets something off, which the page then shows.
    Presses,
    LoadsAddress,
    GoesBack,
    GoesForward,
    /// Changes only what is in view.
    Looks,
    Waits,
    #[default]
    Other,
}

/// How a step's recorded control reaches the tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StepTarget {
    /// As its `ref` argument.
    #[default]
    Ref,
    /// The tool acts at the focus, which must be on that control.
    Focus,
    /// None is recorded, as the arguments name all that the tool touches.
    None,
}

/// The argument that may differ from one replay to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepInput {
    /// It becomes a parameter.
    Text(&'static str),
    /// It names one of the conversation's files.
    File(&'static str),
    /// It is made absolute.
    Address(&'static str),
}
