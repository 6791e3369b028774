//! The tags that models put around the calls that they write.

/// Tags that hold no information themselves, and go with the call that they surround.
pub const WRAPPERS: &[&str] = &[
    "<tool_call>",
    "</tool_call>",
    "<tool_calls>",
    "</tool_calls>",
    "<function_call>",
    "</function_call>",
    "<function_calls>",
    "</function_calls>",
    "<minimax:tool_call>",
    "</minimax:tool_call>",
    "[TOOL_CALLS]",
    "[TOOL_REQUEST]",
    "[END_TOOL_REQUEST]",
    "<|tool_call|>",
    "<|/tool_call|>",
    "<tool_call|>",
    "<|tool_call_start|>",
    "<|tool_call_end|>",
    "<|python_tag|>",
    "<|start|>assistant",
    "<|channel|>commentary",
    "<|call|>",
    "<|end|>",
    "<｜tool▁calls▁begin｜>",
    "<｜tool▁calls▁end｜>",
    "<｜tool▁call▁end｜>",
    "<｜DSML｜function_calls>",
    "</｜DSML｜function_calls>",
    "<｜DSML｜tool_calls>",
    "</｜DSML｜tool_calls>",
];

/// What comes before a tool's name, and what stands between the name and its arguments in braces.
pub const NAMED: &[(&str, &str)] = &[
    ("[TOOL_CALLS]", "[ARGS]"),
    ("<|tool_call>call:", ""),
    ("to=functions.", "<|message|>"),
    ("<｜tool▁call▁begin｜>", "<｜tool▁sep｜>"),
];

/// Elements whose opening tag names a tool, and their closing tags.
pub const ELEMENTS: &[(&str, &str)] = &[
    ("<function=", "</function>"),
    ("<function name=", "</function>"),
    ("<invoke name=", "</invoke>"),
    ("<｜DSML｜invoke name=", "</｜DSML｜invoke>"),
];

/// One argument within such an element: what comes before its name, before its value, and after it.
pub const ARGUMENTS: &[(&str, &str, &str)] = &[
    ("<parameter=", ">", "</parameter>"),
    ("<parameter name=", ">", "</parameter>"),
    ("<param name=", ">", "</param>"),
    ("<｜DSML｜parameter name=", ">", "</｜DSML｜parameter>"),
    ("<arg_key>", "<arg_value>", "</arg_value>"),
];

pub const FENCE: &str = "```";

/// Every tag with which a call may begin.
pub fn openers() -> impl Iterator<Item = &'static str> {
    WRAPPERS.iter().copied().chain(NAMED.iter().chain(ELEMENTS).map(|(opener, _)| *opener))
}
