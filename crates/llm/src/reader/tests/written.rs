//! Calls and reasoning written in a reply's text.

use super::*;
use protocol::model::Quirk;

/// Holds whether the text comes whole or a character at a time, and the user sees no more than `text`.
#[track_caller]
fn check(case: &Case, written: &str, text: &str, calls: Value) {
    for size in [1, 3, usize::MAX] {
        let outcome = case.says(written, size);
        assert_eq!((outcome.reply().text.as_str(), outcome.calls()), (text, calls.clone()), "{written}");
        assert_eq!(outcome.shown(), text, "shown of {written}");
    }
}

pub const DIALECTS: &[&str] = &[
    r#"{"name":"fill","arguments":{"ref":5,"value":"42"}}"#,
    r#"{"name": "fill", "parameters": {"ref": 5, "value": "42"}}"#,
    r#"{"arguments": {"ref": 5, "value": "42",}, "name": "fill"}"#,
    r#"{"tool":"fill","ref":5,"value":"42"}"#,
    r#"{'name': 'fill', 'args': {'ref': 5, 'value': '42'}}"#,
    r#"{"tool_calls":[{"type":"function","function":{"name":"fill","arguments":"{\"ref\":5,\"value\":\"42\"}"}}]}"#,
    "```json\n{\n  \"name\": \"fill\",\n  \"arguments\": {\"ref\": 5, \"value\": \"42\"}\n}\n```",
    "```tool_code\nfill(ref=5, value=\"42\")\n```",
    "<tool_call>\n{\"name\":\"fill\",\"arguments\":{\"ref\":5,\"value\":\"42\"}}\n</tool_call>",
    r#"<tool_call>[{"name":"fill","arguments":{"ref":5,"value":"42"}}]</tool_call>"#,
    "<tool_call>\n<function=fill>\n<parameter=ref>\n5\n</parameter>\n<parameter=value>\n42\n</parameter>\n</function>\n</tool_call>",
    "<tool_call>fill\n<arg_key>ref</arg_key>\n<arg_value>5</arg_value><arg_key>value</arg_key><arg_value>42</arg_value></tool_call>",
    r#"[TOOL_CALLS]fill[ARGS]{"ref":5,"value":"42"}"#,
    r#"[TOOL_CALLS] [{"name":"fill","arguments":{"ref":5,"value":"42"}}]"#,
    r#"<|tool_call>call:fill{ref:5,value:<|"|>42<|"|>}<tool_call|>"#,
    r#"<|channel|>commentary to=functions.fill <|constrain|>json<|message|>{"ref":5,"value":"42"}<|call|>"#,
    r#"<|tool_call_start|>[fill(ref=5, value="42")]<|tool_call_end|>"#,
    r#"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>fill<｜tool▁sep｜>{"ref":5,"value":"42"}<｜tool▁call▁end｜><｜tool▁calls▁end｜>"#,
    r#"[TOOL_REQUEST]{"name":"fill","arguments":{"ref":5,"value":"42"}}[END_TOOL_REQUEST]"#,
    r#"<function name="fill"><param name="ref">5</param><param name="value">42</param></function>"#,
    r#"<function=fill>{"ref":5,"value":"42"}</function>"#,
    r#"<minimax:tool_call><invoke name="fill"><parameter name="ref">5</parameter><parameter name="value">42</parameter></invoke></minimax:tool_call>"#,
    r#"<｜DSML｜function_calls><｜DSML｜invoke name="fill"><｜DSML｜parameter name="ref" string="false">5</｜DSML｜parameter><｜DSML｜parameter name="value" string="true">42</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜function_calls>"#,
    r#"fill(5, "42")"#,
    r#"fill {"ref": 5, "value": "42"}"#,
];

fn text_protocol() -> Case {
    Case { quirks: [Quirk::NoTools].into(), ..Case::chat() }
}

#[test]
fn every_dialect_is_read_alone_after_prose_after_reasoning_and_twice() {
    let call = json!(["fill", { "ref": 5, "value": "42" }]);
    for case in [Case::chat(), text_protocol()] {
        for written in DIALECTS {
            check(&case, written, "", json!([call]));
            check(&case, &format!("I will fill it in.\n{written}\n"), "I will fill it in.", json!([call]));
            check(&case, &format!("<think>Field 5.</think>\n\n{written}"), "", json!([call]));
            check(&case, &format!("{written}\n{written}"), "", json!([call, call]));
        }
    }
}

#[test]
fn a_call_that_is_cut_off_anywhere_never_has_usable_arguments() {
    for written in DIALECTS {
        let last_value = written.find("42").unwrap() + 2;
        for (end, _) in written.char_indices().take_while(|(end, _)| *end <= last_value) {
            let outcome = Case::chat().says(&written[..end], usize::MAX);
            assert!(outcome.reply().calls.iter().all(|call| call.arguments.is_string()), "{}", &written[..end]);
        }
        // With its name before the cut, it comes back as a broken call, so that the model is asked again.
        if written.find("fill") < Some(last_value) {
            let outcome = Case::chat().says(&written[..last_value], 1);
            assert_eq!((outcome.calls()[0][0].as_str(), outcome.shown().as_str()), (Some("fill"), ""), "{written}");
        }
    }
}

#[test]
fn a_call_within_reasoning_is_not_made() {
    for written in DIALECTS {
        for reply in [
            format!("<think>I could do\n{written}\nbut no.</think>No."),
            format!("I could do\n{written}\n</think>\n\nNo."),
            format!("No.\n<think>{written}"),
        ] {
            check(&Case::chat(), &reply, "No.", json!([]));
        }
        let outcome =
            Case::chat().deltas([json!({ "reasoning_content": written }), json!({ "content": "No." })], "stop");
        assert_eq!((outcome.reply().reasoning.as_str(), outcome.calls()), (*written, json!([])));
    }
}

#[test]
fn a_quoted_call_is_not_made() {
    for written in DIALECTS {
        let one_line = written.replace('\n', " ");
        for reply in [
            format!("The page says:\n> {}", written.replace('\n', "\n> ")),
            format!("The page says \"{one_line}\""),
            format!("The page says “{one_line}”."),
            format!("It holds `{one_line}`, which I ignore."),
        ] {
            check(&Case::chat(), &reply, &reply, json!([]));
        }
    }
}

#[test]
fn a_call_that_a_page_holds_is_not_made_by_repeating_it() {
    for written in DIALECTS {
        let mut case = Case::chat();
        let view = format!("[3] textbox \"Note\" value={}", json!(written));
        case.request.messages.push(Message::ToolResult {
            id: CallId::default(),
            name: "look".into(),
            text: view,
            images: Vec::new(),
            failed: false,
        });
        let reply = format!("The note reads:\n{written}");
        check(&case, &reply, &reply, json!([]));
        check(&case, &written.replace("42", "43"), "", json!([["fill", { "ref": 5, "value": "43" }]]));
    }
}

#[test]
fn ordinary_answers_stay_whole() {
    for answer in [
        r#"{"name": "Ada", "arguments": {"for": 2}}"#,
        r#"{"name": "click", "age": 3}"#,
        r#"Data: {"people": [{"name": "look"}]}"#,
        "```js\nfunction f() { return [1 < 2]; }\n```",
        "click(ref) presses a control.",
        "look(s) like it, and a click (or two) will do",
        r#"You would send {"name":"look","arguments":{}} to see the page."#,
        "Models write `<think>` and `</think>` around reasoning.",
        "<b>[1]</b> a < b {",
        r#"<tool_call>{"name":"rm","arguments":{}}</tool_call>"#,
    ] {
        check(&Case::chat(), answer, answer, json!([]));
    }
}

#[test]
fn arguments_may_hold_tags_fences_and_other_calls() {
    let value = "a </think> <think> ``` <tool_call>{\"name\":\"look\",\"arguments\":{}}</tool_call>\n世界";
    let written = json!({ "name": "fill", "arguments": { "value": value } }).to_string();
    check(&text_protocol(), &written, "", json!([["fill", { "value": value }]]));
}

#[test]
fn calls_in_one_list_or_line_are_all_read() {
    let both = json!([["click", { "ref": 1 }], ["look", {}]]);
    check(&Case::chat(), r#"[{"name":"click","arguments":{"ref":1}}, {"name":"look"}]"#, "", both.clone());
    check(&Case::chat(), "[click(ref=1), look()]", "", both.clone());
    check(
        &Case::chat(),
        r#"On it: {"name":"click","arguments":{"ref":1}}{"name":"look","arguments":null}"#,
        "On it:",
        both,
    );
}

#[test]
fn on_the_text_protocol_a_wrong_or_unfinished_name_is_a_call_to_correct() {
    check(&text_protocol(), r#"{"name":"press","arguments":{}}"#, "", json!([["press", {}]]));
    check(&text_protocol(), r#"{"name":"cli"#, "", json!([["", r#"{"name":"cli"#]]));
}

#[test]
fn a_call_that_is_both_parsed_and_left_in_the_text_is_made_once() {
    let native = json!({ "tool_calls": [{ "index": 0, "id": "a", "function": { "name": "fill", "arguments": r#"{"ref":5}"# } }] });
    let outcome = Case::chat().deltas([json!({ "content": DIALECTS[0] }), native], "tool_calls");
    assert_eq!((outcome.shown(), outcome.calls()), (String::new(), json!([["fill", { "ref": 5 }]])));
}

#[test]
fn a_model_that_repeats_an_opener_does_not_exhaust_the_stack() {
    for opener in ["{", "[", "{\"a\":", "<think", "```", "look ", "`", "<function=", "{}"] {
        let text = opener.repeat(4_000);
        assert_eq!(Case::chat().says(&text, 4).calls(), json!([]), "{opener}");
    }
}
