//! Skill files as people write them, and the requests that their tools make.

use crate::file;
use crate::pattern::Pattern;
use crate::shipped::SHIPPED;
use proptest::prelude::*;
use protocol::skills::SkillEffect;
use protocol::tokens::estimate;
use serde_json::{Value, json};
use url::Url;

const TIDES: &str = "---
name: Tide Tables
description: Look up tides
tools:
  - name: get_tides
    description: Tides at a port.
    method: GET
    endpoint: https://tides.test/ports/{port}?units=m
    effect: read
    parameters:
      type: object
      properties:
        port: { type: string }
        days: { type: integer }
        kinds: { type: array, items: { type: string, enum: [high, low] } }
      required: [port]
---
Give heights in metres.
";

#[test]
fn a_plain_skill_file_is_read_whatever_else_its_header_holds() {
    let source = "\u{feff}---\r\nname: pdf-forms\r\ndescription: >\r\n  Fill in\r\n  forms\r\nversion: 2.1.0\r\n\
        allowed-tools: Read, Grep\r\nmetadata:\r\n  author: Ada\r\n---\r\n# Forms\r\n\r\nOne.\r\n---\r\nTwo.\r\n";
    for source in [source, &file::with_format_version(source)] {
        let skill = file::read(source).unwrap();
        assert_eq!(
            [skill.id, skill.description, skill.advice],
            ["pdf-forms", "Fill in forms", "# Forms\n\nOne.\n---\nTwo."]
        );
    }
}

#[test]
fn markdown_with_no_header_is_named_by_its_heading() {
    let stamped = file::with_format_version("# 报销 Claims\n\nFile a claim.\nKeep the receipt.");
    let skill = file::read(&stamped).unwrap();
    assert_eq!([skill.id, skill.description], ["报销-claims", "File a claim."]);
    assert!(stamped.starts_with("---\nskill_format: 1\n---\n# "));
    assert_eq!(file::with_format_version(&stamped), stamped);
}

#[test]
fn a_damaged_or_newer_file_is_refused_with_its_line_and_the_reason() {
    for (from, to, line, reason) in [
        ("name: Tide Tables", "name: x\nskill_format: 2\nurls: 7", 3, "Update Outrigger"),
        ("name: Tide Tables", "name: '?'", 2, "needs a name"),
        ("Look up tides", "Use when: it is wet", 3, "mapping"),
        ("Look up tides", "Tides\nurls:\n  - a.test\n  - ftp://b.test", 6, "no page pattern"),
        ("name: get_tides", "name: fetch_url", 5, "already named fetch_url"),
        ("name: get_tides", "name: get tides", 5, "begins with a letter"),
        ("method: GET", "method: FETCH", 7, "GET, POST"),
        ("method: GET", "metod: GET", 7, "metod"),
        ("method: GET", "method: DELETE", 9, "changes data"),
        ("effect: read", "effect: harmless", 9, "harmless"),
        ("https://tides.test", "file://", 8, "http or https"),
        ("https://tides.test", "https://{port}.test", 8, "fixed host"),
        ("https://tides.test", "https://ada:pw@tides.test", 8, "no password"),
        ("{port}?", "{days}?", 8, "not a required parameter"),
        ("{port}?", "{port?", 8, "not a required parameter"),
        ("type: object", "type: string", 11, "type object"),
        ("days: { type: integer }", "days: 3", 11, "“days” needs a type"),
        ("days:", "part:", 11, "paging"),
        ("[port]", "[harbour]", 11, "“required”"),
        ("---\nGive", "  - { name: get_tides, description: Again, endpoint: /a }\n---\nGive", 17, "already named"),
        ("---\nGive", "Give", 1, "closing line"),
    ] {
        let error = file::read(&TIDES.replacen(from, to, 1)).unwrap_err();
        assert!(error.line == line && error.reason.contains(reason), "{to}: {error:?}");
    }
    assert!(file::read("---\nname: a\n---\n").unwrap_err().text().contains("Line 3: It has neither"));
    assert!(file::read(&format!("# A\n{}", "a".repeat(200_000))).unwrap_err().reason.contains("100 kB"));
    assert!(file::read(&format!("---\nname: a\ntools: {}\n---\nA", "[".repeat(40_000))).is_err());
}

fn request(source: &str, arguments: Value) -> Result<(String, Option<String>), String> {
    let tool = file::read(source).unwrap().tools.remove(0);
    tool.request(tool.arguments(&arguments)?).map(|(url, parts)| (url.into(), parts.body))
}

#[test]
fn arguments_go_into_the_path_the_query_or_the_body() {
    let arguments = json!({ "port": "St Ives/../{days}?#", "days": "2", "kinds": ["high", "Low"] });
    let path = "https://tides.test/ports/St%20Ives%2F..%2F%7Bdays%7D%3F%23?units=m";
    assert_eq!(request(TIDES, arguments.clone()), Ok((format!("{path}&days=2&kinds=high&kinds=low"), None)));
    let body = r#"{"days":2,"kinds":["high","low"]}"#;
    assert_eq!(request(&TIDES.replace("GET", "post"), arguments), Ok((path.into(), Some(body.into()))));
}

#[test]
fn arguments_outside_the_schema_are_refused() {
    for (arguments, why) in [
        (json!({}), "port is missing"),
        (json!({ "port": ".." }), "cannot be"),
        (json!({ "port": "a", "note": "b" }), "has no \"note\""),
        (json!({ "port": "a", "days": "many" }), "days must be"),
        (json!({ "port": "a", "kinds": ["neap"] }), "kinds must be"),
    ] {
        let refusal = request(TIDES, arguments).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
}

#[test]
fn a_request_other_than_get_changes_data_unless_the_file_says_otherwise() {
    let effect = |source: String| file::read(&source).unwrap().tools[0].effect;
    let unstated = TIDES.replace("    effect: read\n", "");
    assert_eq!([unstated.replace("GET", "POST"), unstated].map(effect), [SkillEffect::Change, SkillEffect::Read]);
}

#[test]
fn a_pattern_matches_host_and_path_apart() {
    for (pattern, address, matches) in [
        ("*.shop.test", "https://shop.test/a", true),
        ("https://*.Shop.test/*", "http://www.shop.test.:81/", true),
        ("*.shop.test", "https://workshop.test/", false),
        ("*.shop.test", "https://a.test/www.shop.test", false),
        ("shop.test", "https://shop.test.example/", false),
        ("shop.test/orders/*", "https://shop.test/orders/7?a=b", true),
        ("shop.test/orders/*", "https://shop.test/?/orders/7", false),
        ("localhost:3000", "http://localhost:3001/", false),
        ("bücher.test/é*", "https://bücher.test/été", true),
        ("*", "about:blank", false),
    ] {
        assert_eq!(
            Pattern::parse(pattern).unwrap().matches(&Url::parse(address).unwrap()),
            matches,
            "{pattern} {address}"
        );
    }
}

#[test]
fn shipped_skills_are_short_and_name_no_server() {
    for (id, source) in SHIPPED {
        let skill = file::read(source).unwrap();
        assert_eq!(skill.id, *id);
        assert!(estimate(&skill.advice) <= 200 && skill.tools.iter().all(|tool| tool.needs_server()), "{id}");
    }
    let adapters = |address: &str| {
        let (url, all) = (Url::parse(address).unwrap(), SHIPPED.iter().flat_map(|(_, source)| file::read(source)));
        all.filter(|skill| skill.urls.iter().any(|it| it.matches(&url))).map(|skill| skill.id).collect::<Vec<_>>()
    };
    assert_eq!(adapters("https://docs.google.com/spreadsheets/d/1/edit"), ["google-sheets"]);
    assert_eq!(adapters("https://online.mybank.test/"), ["banking"]);
    assert_eq!(adapters("https://example.org/bank"), [""; 0]);
}

proptest! {
    #[test]
    fn a_mangled_file_is_read_or_refused_at_one_of_its_lines(at in 0..TIDES.len(), gone in 0..20_usize, put in "[ -~\n\té]{0,6}") {
        let source = format!("{}{put}{}", &TIDES[..at], TIDES.get(at + gone..).unwrap_or_default());
        if let Err(error) = file::read(&source) {
            prop_assert!((1..=source.lines().count() as u64 + 1).contains(&error.line), "{error:?}");
        }
    }
}
