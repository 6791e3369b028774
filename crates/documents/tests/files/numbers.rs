//! A cell keeps its value or its text.

use crate::build::{sheet, xlsx};
use crate::{model_rows, table};
use documents::{Format, NO_LANGUAGE, Table, write_table_in_language};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn saved(table: &Table, language: &str, format: Format) -> Vec<u8> {
    write_table_in_language(table, format, "", Some(language).filter(|tag| !tag.is_empty())).unwrap().bytes
}

fn saved_json(table: &Table, language: &str) -> Value {
    serde_json::from_slice(&saved(table, language, Format::Json)).unwrap()
}

fn column(cells: &[impl AsRef<str>]) -> Table {
    Table { header: vec!["a".into()], rows: cells.iter().map(|cell| vec![cell.as_ref().into()]).collect() }
}

fn saved_column(language: &str, cells: &[impl AsRef<str>]) -> Vec<Value> {
    saved_json(&column(cells), language).as_array().unwrap().iter().map(|row| row["a"].clone()).collect()
}

#[test]
fn the_language_and_the_column_decide_what_a_number_is() {
    let cases = [
        ("de", "23.478|12.500", json!([23478, 12500])),
        ("de_DE", "1.234.567|950|k. A.", json!([1_234_567, 950, "k. A."])),
        ("de", "1,234|−0,5", json!([1.234, -0.5])),
        ("en-US", "23.478|12.500", json!([23.478, 12.5])),
        ("en", "331,449,281|67,081,000", json!([331_449_281, 67_081_000])),
        ("en", "250,000|310,500", json!([250_000, 310_500])),
        ("en", "1.234,50|12.500", json!([1234.5, 12500])),
        ("de", "1,234.50|7", json!([1234.5, 7])),
        ("de-CH", "1’234.50|12.500", json!([1234.5, 12.5])),
        ("es-MX", "1,234", json!([1234])),
        ("en-IN", "12,34,567|999", json!([1_234_567, 999])),
        ("fr", "12\u{202F}500|1 234", json!([12500, 1234])),
        ("en", "1,234,567,890,123", json!([1_234_567_890_123_u64])),
        ("", "12.500|0.25", json!([12.5, 0.25])),
    ];
    for (language, cells, expected) in cases {
        assert_eq!(json!(saved_column(language, &cells.split('|').collect::<Vec<_>>())), expected, "{cells}");
    }
}

#[test]
fn in_doubt_a_column_keeps_its_text() {
    let in_any_language = [
        "101,102,103|204|305,306",
        "101,102|201,202",
        "99,100,101",
        "1,2|1,2,3",
        "1.9|1.10",
        "1.10|1.2.3",
        "1.10|2.0-beta",
        "12.05|24.12",
        "192.168.100.200|10.100.100.100",
        "01234|90210",
        "4111111111111111|7",
        "0.30000000000000004",
        "+4930123456|4930123456",
        "555 123 456",
        "555.123.456",
        "1e5|12E3|100",
        "12%|7",
        "$1,234.50|12,50 €",
        "(1,234)|567-|890",
    ];
    let in_one = [
        ("", "23.478|12.500"),
        ("es", "1,234"),
        ("en", "12.500|950"),
        ("de", "1,500|950"),
        ("en", "12,5"),
        ("de", "12.05"),
        ("en", "12,34,567"),
        (NO_LANGUAGE, "1.234,5"),
    ];
    let everywhere = ["", "en", "de", "fr"].into_iter().flat_map(|tag| in_any_language.map(|cells| (tag, cells)));
    for (language, cells) in everywhere.chain(in_one) {
        let cells: Vec<_> = cells.split('|').collect();
        assert_eq!(saved_column(language, &cells), cells, "in {language:?}");
    }
    assert_eq!(saved_json(&table(&[["App version"], ["1.10"]]), "en"), json!([{ "App version": "1.10" }]));
}

#[test]
fn other_columns_can_overrule_the_language_or_put_it_in_doubt() {
    let count = |price, language| saved_json(&table(&[["a", "b"], ["12.500", price]]), language)[0]["a"].clone();
    assert_eq!(
        [count("1.234,50", "en"), count("2,5", "en"), count("2.5", "de")],
        [json!(12500), json!("12.500"), json!("12.500")]
    );
}

#[test]
fn all_formats_agree_and_keep_trailing_zeros() {
    let page = table(&[["a", "b", "c"], ["12.500", "1,50", "101,102,103"]]);
    let text = |format| String::from_utf8(saved(&page, "de", format)).unwrap();
    assert!(text(Format::Csv).ends_with("12500,1.50,\"101,102,103\"\r\n"));
    assert!(text(Format::Json).contains("\"a\": 12500,\n    \"b\": 1.50,\n    \"c\": \"101,102,103\""));
    assert!(text(Format::Md).ends_with("| 12.500 | 1,50 | 101,102,103 |\n"));
    assert_eq!(model_rows(saved(&page, "de", Format::Xlsx)), [["12500", "1.5", "101,102,103"]]);
}

#[test]
fn reading_follows_the_same_rules_and_trusts_a_workbook() {
    assert_eq!(model_rows(b"a;b\n12.500;101,102,103\n"), [["12.500", "101,102,103"]]);
    assert_eq!(model_rows(xlsx("", &[(r#"name="A""#, &sheet(&["a|b", "0#1.234|2,5"], &[]))])), [["1.234", "2,5"]]);
}

/// Each language with its separator and its decimal mark, as `Intl.NumberFormat` gives them.
const LOCALES: [(&str, &str, &str); 7] = [
    ("en", ",", "."),
    ("de", ".", ","),
    ("fr", "\u{202F}", ","),
    ("ru", "\u{A0}", ","),
    ("de-CH", "'", "."),
    ("pt-BR", ".", ","),
    ("es-MX", ",", "."),
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_formatted_number_is_saved_with_its_value_or_its_text(
        (language, separator, mark) in select(LOCALES.to_vec()),
        (is_declared, is_grouped, is_padded) in any::<(bool, bool, bool)>(),
        decimals in 0..5_usize,
        values in prop::collection::vec((any::<i64>(), 1..18_u32), 1..5),
    ) {
        let format = |(random, digits): &(i64, u32)| {
            let digits = format!("{:0width$}", random.unsigned_abs() % 10_u64.pow(*digits), width = decimals + 1);
            let (whole, fraction) = digits.split_at(digits.len() - decimals);
            let fraction = if is_padded { fraction } else { fraction.trim_end_matches('0') };
            let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
            let (sign, mark) = (if *random < 0 { "-" } else { "" }, if fraction.is_empty() { "" } else { mark });
            let text = format!("{sign}{}{mark}{fraction}", groups.join(if is_grouped { separator } else { "" }));
            (text, format!("{sign}{whole}.{fraction}0").parse::<f64>().unwrap())
        };
        let (texts, values): (Vec<_>, Vec<_>) = values.iter().map(format).unzip();
        let cells = saved_column(if is_declared { language } else { "" }, &texts);
        let has_values = cells.iter().zip(&values).all(|(cell, value)| cell.as_f64() == Some(*value));
        prop_assert!(has_values || cells == texts, "{texts:?} became {cells:?}");
    }
}
