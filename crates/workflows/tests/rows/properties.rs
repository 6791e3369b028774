//! What holds for any table.

use crate::*;
use FieldForm::{Date, DateTime, Month, Number, Text, Time, Toggle};
use ItemStatus::{Failed, PartlyDone, Pending, Processed, Unknown};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use workflows::rows::sent_in_results;

const PIECES: [&str; 22] = [
    "0", "1", "12", "250", "2027", ",", ".", "/", ":", "-", " ", "h", "pm", "é", "年", "mar", "Total", "(", ")", "€",
    "+", "e",
];

fn csv(rows: &[(String, String)]) -> String {
    rows.iter().fold("Item\tAmount\n".into(), |file, (item, amount)| format!("{file}{item}\t{amount}\n"))
}

fn cell() -> impl Strategy<Value = String> {
    vec(select(&PIECES[..]), 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_row_is_in_the_results_once_and_is_known_from_them(
        rows in vec((cell().prop_map(|it| it + "x"), cell()), 1..8),
        form in select(&[Text, Number, Date, Time, DateTime, Month, Toggle][..]),
        is_workbook: bool,
    ) {
        let case = Case::new([slot("item"), of_form("amount", form)]);
        let mut planned = case.plan(csv(&rows)).rows;
        prop_assert_eq!(results_table(&planned, &[], &[]).rows.len(), rows.len());
        planned.file = if is_workbook { "a.xlsx" } else { "a.csv" }.into();
        let results = case.results(&planned, &outcomes(&vec![Processed; planned.keys.len()]));
        let known = sent_in_results(sheet(&results), &case.needs, &case.choices);
        prop_assert!(planned.keys.iter().all(|key| known.get(key) == Some(&Processed)));
        prop_assert_eq!(case.plan(results).rows.numbers, [0; 0]);
    }

    #[test]
    fn running_the_results_again_and_again_sends_each_row_once(
        amounts in vec(0..3_u8, 1..10),
        fates in vec(select(&[Processed, Failed, Unknown, PartlyDone, Pending][..]), 0..30),
    ) {
        let (case, rows) = (Case::items(), amounts.iter().map(|it| ("+a".into(), it.to_string())).collect::<Vec<_>>());
        let (mut file, mut fates, mut stored) = (csv(&rows).into_bytes(), fates.into_iter(), Vec::new());
        while !case.sends(&file).is_empty() {
            let planned = case.plan(&file).rows;
            let statuses: Vec<_> = planned.numbers.iter().map(|_| fates.next().unwrap_or(Processed)).collect();
            let reached = planned.numbers.iter().zip(&statuses).filter(|(_, it)| !matches!(it, Failed | Pending));
            stored.extend(reached.map(|(number, _)| *number));
            file = case.results(&planned, &outcomes(&statuses));
        }
        stored.sort_unstable();
        prop_assert_eq!(stored, (1..=rows.len() as u32).collect::<Vec<_>>());
    }

    #[test]
    fn a_date_is_right_or_in_doubt(days in vec((1..=28_u8, 1..=12_u8), 1..4), is_day_first: bool) {
        let written = |(day, month): &(u8, u8)| if is_day_first { format!("{day}/{month}") } else { format!("{month}/{day}") };
        let file = csv(&days.iter().map(|it| ("a".into(), written(it) + "/2027")).collect::<Vec<_>>());
        let plan = Case::new([of_form("amount", Date)]).plan(file);
        let expected: Vec<_> = days.iter().map(|(day, month)| format!("2027-{month:02}-{day:02}")).collect();
        prop_assert_eq!(plan.rows.converted["amount"] == expected, plan.doubts.is_empty());
    }
}
