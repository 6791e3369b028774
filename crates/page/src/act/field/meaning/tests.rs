use super::ValueMatch::{Other, Reformatted, Same};
use super::compare_value;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn another_way_to_write_the_value_passes() {
    assert_eq!(compare_value("Hello\u{a0}世界 👋\n", "Hello 世界 👋", ""), Same);
    for (wanted, held) in [
        ("1200", "$1,200.00"),
        ("1200", "1.200"),
        ("1,200", "1200"),
        ("8,75", "8.75"),
        ("1234.5", "1 234,50 €"),
        ("123456", "1,23,456"),
        (".5", "0.50"),
        ("1.2", "1.200"),
        ("-5", "(5.00)"),
        ("12%", "12"),
        ("5", "05"),
        ("5551234567", "(555) 123-4567"),
        ("555-123-4567", "5551234567"),
        ("555.123.4567", "(555) 123-4567"),
        ("5551234567", "+1 (555) 123-4567"),
        ("+44 20 7946 0958", "+442079460958"),
        ("4111111111111111", "4111 1111 1111 1111"),
        ("1230", "12/30"),
        ("12/30", "12 / 30"),
        ("sw1a 1aa", "SW1A1AA"),
        ("Ada@Example.org", "ada@example.org"),
        ("2030-12-31", "31.12.2030"),
        ("2030-12-31", "Dec 31, 2030"),
        ("1/2/2030", "01/02/2030"),
        ("31122030", "31/12/2030"),
        ("14:30", "2:30 PM"),
        ("9:05", "09:05:00"),
    ] {
        assert_eq!(compare_value(held, wanted, ""), Reformatted, "{held} for {wanted}");
    }
}

#[test]
fn another_value_does_not() {
    for (wanted, held) in [
        ("8,75", "875"),
        ("8,75", "875.00"),
        ("875", "8.75"),
        ("12.50", "1,250"),
        ("1.250", "1250"),
        ("0,125", "125"),
        ("1.2", "1,200"),
        ("8.756", "8.76"),
        ("-5", "5"),
        ("5", "-5"),
        ("€12", "$12"),
        ("12k", "12"),
        ("00123", "123"),
        ("12345678901234567891", "12345678901234567890"),
        ("1/2", "12"),
        ("10-12", "1012"),
        ("1 2", "12"),
        ("192.168.10.10", "1921681010"),
        ("555123", "(555) 123-____"),
        ("5551234567", "+55 51 234567"),
        ("+15551234567", "15551234567"),
        ("+1 555 123 4567", "(155) 512-3456"),
        ("2030-12-31", "20/30/1231"),
        ("2030-01-02", "01.02.2030"),
        ("1/2/2030", "12/20/30"),
        ("01/02/2030", "02/01/2030"),
        ("01/02/2030", "2030-01-02"),
        ("2:30 PM", "02:30"),
        ("9:05", "90:5"),
        ("Hello", "HHello"),
        ("Hello 👋", "Hello"),
        ("Mary Ann", "MaryAnn"),
        ("O'Brien", "OBrien"),
        ("ada@example.org", "adaexample.org"),
        ("https://example.org/aB", "https://example.org/ab"),
        ("!", ""),
        ("-", ""),
    ] {
        assert_eq!(compare_value(held, wanted, ""), Other, "{held} for {wanted}");
    }
}

#[test]
fn the_language_says_what_a_mark_before_three_digits_is() {
    let on = |language| {
        [("1,250", "1250"), ("1.250", "1250"), ("1250", "1.250")].map(|it| compare_value(it.1, it.0, language))
    };
    assert_eq!(on("en-GB"), [Reformatted, Other, Other]);
    assert_eq!(on("de"), [Other, Reformatted, Reformatted]);
    assert_eq!(on("de-CH"), on("en"));
}

/// A language, its decimal mark, and a way to group digits.
const STYLES: [(&str, &str, &str); 5] =
    [("en", ".", ","), ("en", ".", ""), ("de", ",", "."), ("de", ",", ""), ("fr", ",", "\u{202f}")];

fn written(cents: i64, (_, mark, grouping): (&str, &str, &str), always_cents: bool) -> String {
    let digits = (cents.abs() / 100).to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let fraction = if always_cents || cents % 100 != 0 { format!("{mark}{:02}", cents.abs() % 100) } else { "".into() };
    format!("{}{}{fraction}", if cents < 0 { "-" } else { "" }, groups.join(grouping))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_amount_passes_exactly_if_it_is_the_same(
        cents in prop_oneof![-999..999_i64, -99_999_999..99_999_999_i64, (-9_999..9_999_i64).prop_map(|it| it * 100)],
        style in proptest::sample::select(&STYLES[..]),
        always_cents: bool,
        unit in proptest::sample::select(&["", " €"][..]),
    ) {
        let wanted = written(cents, (style.0, style.1, ""), false);
        // As it is, and after losing its sign, its decimal mark, its cents or a digit.
        for held in [cents, -cents, cents * 100, cents / 100, cents / 100 * 100, cents / 10, cents + 1] {
            let shown = written(held, style, always_cents) + unit;
            prop_assert_eq!(compare_value(&shown, &wanted, style.0) != Other, held == cents, "{} for {}", shown, wanted);
        }
    }

    #[test]
    fn a_mask_passes_exactly_if_it_keeps_every_digit(
        digits in "[0-9]{10}",
        mask in proptest::sample::select(&["(###) ###-####", "## ## ## ## ##", "###.###.####", "#### #### ##"][..]),
        lost in 0..10_usize,
    ) {
        let masked = |digits: &str| {
            let mut digits = digits.chars();
            mask.chars().filter_map(|it| if it == '#' { digits.next() } else { Some(it) }).collect::<String>()
        };
        prop_assert_eq!(compare_value(&masked(&digits), &digits, ""), Reformatted);
        prop_assert_eq!(compare_value(&digits, &masked(&digits), ""), Reformatted);
        let shorter = [&digits[..lost], &digits[lost + 1..]].concat();
        prop_assert_eq!(compare_value(&masked(&shorter), &digits, ""), Other);
    }

    #[test]
    fn a_date_passes_exactly_if_it_is_the_same(year in 1990..2040_u32, month in 1..=12_u32, day in 1..=28_u32) {
        let wanted = format!("{year}-{month:02}-{day:02}");
        for held in [(year, month, day), (year, day, month), (year, month, day + 1), (year - 100, month, day)] {
            let shown = format!("{}.{}.{}", held.2, held.1, held.0);
            prop_assert_eq!(compare_value(&shown, &wanted, "") != Other, held == (year, month, day), "{}", shown);
        }
    }

    #[test]
    fn no_text_passes_for_a_longer_one(held in "[-+(),./: 0-9a-cé€世]{0,12}", rest in "[1-9x-z]{1,3}") {
        prop_assert_eq!(compare_value(&held, &format!("{held}{rest}"), ""), Other);
    }
}
