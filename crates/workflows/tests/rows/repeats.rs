//! A row that was sent is not sent again.

use crate::*;
use ItemStatus::{Acted, Failed, PartlyDone, Pending, Processed, Unknown};
use documents::Format;
use protocol::settings::Language;
use workflows::rows::sent_in_results;

fn having_sent(file: impl AsRef<[u8]>, statuses: &[ItemStatus]) -> Case {
    let keys = Case::items().plan(file).rows.keys;
    Case { sent: keys.into_iter().zip(statuses.iter().copied()).collect(), ..Case::items() }
}

#[test]
fn the_same_file_again_asks_and_can_send_only_the_rest() {
    let file = "Item,Amount\na,1\nb,2\nc,4\nd,8";
    let case = having_sent(file, &[Processed, Failed, Unknown]);
    assert_eq!(case.doubts(file), [DoubtKind::SentBefore]);
    assert_eq!(case.choosing(|it| it.repeat = Some(false)).sends(file), ["b|2", "d|8"]);
    assert_eq!(case.choosing(|it| it.repeat = Some(true)).sends(file).len(), 4);
    assert_eq!(case.choosing(|it| (it.include, it.skip) = ([3].into(), [1].into())).sends(file), ["b|2", "c|4", "d|8"]);
}

#[test]
fn after_a_stop_during_the_last_row_none_is_sent_again() {
    let file = "Item,Amount\na,1\nb,2";
    let plan = having_sent(file, &[Processed, Acted]).choosing(|it| it.repeat = Some(false)).plan(file);
    assert_eq!((plan.rows.numbers, plan.doubts), (vec![], vec![]));
    assert_eq!(plan.rows.left_out.iter().map(|row| row.status).collect::<Vec<_>>(), [Processed, Unknown]);
}

#[test]
fn settling_a_doubtful_row_does_not_send_it_twice() {
    let (mut case, file) = (Case::items().choosing(|it| it.include = [2].into()), "Item,Amount\na,1\nTotal,7");
    case.sent = [(case.plan(file).rows.keys[1].clone(), Processed)].into();
    assert_eq!(case.doubts(file), [DoubtKind::SentBefore]);
}

#[test]
fn a_row_is_known_in_any_order_and_format_and_a_twin_is_another_item() {
    let case = having_sent("Item;Amount\na;12,50\n25/03/2027;1.234,5\nZoë;3", &[Processed; 3]);
    let saved = workbook(&[&[
        "Amount|Item",
        "3@0|Zoe\u{308}",
        "1234.5@#,##0.00|46471@yyyy-mm-dd",
        "12.5@General|a",
        "12.5@0.0|a",
    ]]);
    assert_eq!(case.choosing(|it| it.repeat = Some(false)).plan(saved).rows.numbers, [4]);
}

#[test]
fn fixed_values_tell_rows_apart_and_sign_ins_do_not() {
    let keys = |value: &str, is_sign_in| {
        let fixed = Slot { value: Some(value.into()), is_given: true, is_sign_in, ..slot("club") };
        Case::new([slot("item"), fixed]).plan("Item\na").rows.keys
    };
    assert_ne!(keys("north", false), keys("south", false));
    assert_eq!(keys("north", true), keys("south", true));
    // Keys are stored, so they must stay as they are.
    assert_eq!(keys("north", false), ["139b17f18381ab8e637d985f85886217"]);
}

#[test]
fn a_corrected_results_file_sends_only_what_is_not_done() {
    for language in Language::ALL {
        let mut case = Case::items();
        case.needs.outputs = vec!["id".into()];
        let rows = case.plan("Item,Amount\n=a,1\n+33 6,x\nc,4\nd,8\n@e,16\nTotal,29").rows;
        let mut first = outcomes(&[Processed, Failed, Unknown, PartlyDone]);
        first[0].read = [("id".into(), "-A7".into())].into();
        first[2].problem = "No answer.".into();
        words::set_language(language);
        let corrected = String::from_utf8(case.results(&rows, &first)).unwrap().replace(",x,", ",2,");
        words::set_language(Language::English);
        assert_eq!(case.sends(&corrected), ["+33 6|2", "@e|16"]);
        assert_eq!(case.choosing(|it| it.include = [3].into()).sends(&corrected).len(), 3);
        assert_eq!(case.choosing(|it| it.repeat = Some(true)).sends(&corrected).len(), 5);

        let next = results_table(&case.plan(&corrected).rows, &case.needs.outputs, &outcomes(&[Processed, Pending]));
        assert_eq!(next.header, ["Item", "Amount", "id", "Outcome", "Problem"]);
        assert_eq!(next.rows[0], ["=a", "1", "-A7", "Done", ""]);
        assert_eq!(next.rows[2], ["c", "4", "", "Unknown", "No answer."]);
        let words: Vec<_> = next.rows.iter().map(|row| &row[3]).collect();
        assert_eq!(words, ["Done", "Done", "Unknown", "Partly done", "To do", "Skipped"]);
    }
}

#[test]
fn an_outcome_in_other_words_is_a_doubt_and_a_user_s_own_columns_are_data() {
    let file = "Item,Amount,Outcome,Problem\na,1,Done,\nb,2,ok now,\nc,4,,";
    assert_eq!(Case::items().doubts(file), [DoubtKind::Row(2)]);
    let (case, file) = (Case::new([slot("outcome"), slot("problem")]), "Outcome,Problem\nDone,a\nDone,b");
    let results = case.results(&case.plan(file).rows, &outcomes(&[Processed, Failed]));
    assert_eq!(case.sends(results), ["Done|b"]);
}

#[test]
fn results_are_known_though_a_parameter_is_called_problem() {
    let case = Case::new([slot("item"), slot("problem")]);
    for (case, header) in [(case.clone(), "Reported problem"), (case.with_column("problem", Some("Fault")), "Fault")] {
        let rows = case.plan(format!("Item,{header}\na,broken\nb,lost")).rows;
        assert_eq!(case.sends(case.results(&rows, &outcomes(&[Processed, Failed]))), ["b|lost"]);
    }
}

#[test]
fn results_that_are_run_with_the_same_choices_send_the_same_values_once() {
    let case = Case::items().choosing(|it| it.include = [2].into());
    let rows = case.plan("Item,Amount\na,1\nTotal,7\n'=b;=c,3").rows;
    assert_eq!(case.sends(case.results(&rows, &outcomes(&[Processed, Processed, Failed]))), ["'=b;=c|3"]);

    let case =
        Case::new([slot("item"), of_form("amount", FieldForm::Number)]).choosing(|it| it.decimal_mark = Some(','));
    let rows = case.plan(workbook(&[&["Item|Amount|Rate", "a|1.250|0.19@0.00", "b|2.375|0.07@0.00"]])).rows;
    assert_eq!(case.sends(case.results(&rows, &[])), ["a|1250", "b|2375"]);
}

#[test]
fn results_keep_the_values_that_a_workbook_shows_rounded() {
    let case = Case::new([of_form("day", FieldForm::Date), of_form("amount", FieldForm::Number)]);
    let file =
        workbook(&[&["Day|Amount", "46390@dd/mm/yy|12.499@0.00", "46391@mmm yyyy|1250@#,##0", "46392@d/m|2.5@0.000"]]);
    let rows = case.plan(&file).rows;
    let results = case.results(&rows, &[]);
    assert_eq!((case.sends(&results), case.plan(&results).rows.keys), (case.sends(&file), rows.keys));
}

#[test]
fn a_results_file_tells_another_browser_what_was_sent() {
    let (case, file) = (Case::items(), "Item,Amount\n+a,1.50\nb,2");
    let results = case.results(&case.plan(file).rows, &outcomes(&[Processed, Failed]));
    let sent = sent_in_results(sheet(results), &case.needs, &case.choices);
    assert_eq!(case.choosing(|it| (it.sent_elsewhere, it.repeat) = (sent, Some(false))).sends(file), ["b|2"]);
    assert_eq!(sent_in_results(sheet(file), &case.needs, &case.choices), BTreeMap::new());
}

#[test]
fn the_results_of_results_keep_their_name() {
    let named = |file: &str| results_file(&InputRows { file: file.into(), ..InputRows::default() });
    for file in ["crew.csv", "crew", "crew-results.csv", "crew-results (2).CSV"] {
        assert_eq!(named(file), ("crew-results".into(), Format::Csv));
    }
    assert_eq!(named("test-results-may.ODS"), ("test-results-may-results".into(), Format::Xlsx));
}

/// With its cells as a release that kept no keys stored them, which rewrote numbers and dates.
fn having_sent_without_keys(rows: &[[&str; 2]], statuses: &[ItemStatus]) -> Case {
    let texts = |row: &[&str; 2]| row.map(String::from).to_vec();
    let table = documents::Table { header: texts(&["Item", "Amount"]), rows: rows.iter().map(texts).collect() };
    let numbers: Vec<_> = (1..=table.rows.len() as u32).collect();
    let statuses = numbers.iter().map(u32::to_string).zip(statuses.iter().copied()).collect();
    let columns = [("item".into(), 0), ("sum".into(), 1)].into();
    let rows = InputRows { table, numbers, columns, ..InputRows::default() };
    Case {
        keyless: vec![KeylessRun { rows, statuses, values: [("club".into(), "north".into())].into() }],
        ..Case::items()
    }
}

#[test]
fn rows_that_were_sent_before_keys_were_kept_are_known_by_their_cells() {
    let items = ["a", "b", "c", "c", "c"];
    let book = |cells: [&str; 5]| {
        let rows: Vec<_> = items.iter().zip(cells).map(|(item, cell)| format!("{item}|{cell}")).collect();
        workbook(&[&["Item|Amount"].into_iter().chain(rows.iter().map(String::as_str)).collect::<Vec<_>>()])
    };
    for (file, stored) in [
        (
            b"Item;Amount\na;1.234,50\nb;12,50\nc;100,00\nc;100,00\nc;10,00".to_vec(),
            ["1234.50", "12.50", "100.00", "100.00", "10.00"],
        ),
        (
            book(["1234.567@#,##0.00", "0.12345@0%", "100@0000", "100@0000", "10@0.00"]),
            ["1234.567", "12.345%", "0100", "0100", "10"],
        ),
        (
            book(["45352@dd/mm/yyyy", "45352.75@d mmm yy h:mm", "45353@m/d/yy", "45353@m/d/yy", "45354@m/d/yy"]),
            ["2024-03-01", "2024-03-01 18:00:00", "2024-03-02", "2024-03-02", "2024-03-03"],
        ),
    ] {
        let stored: Vec<_> = items.into_iter().zip(stored).map(<[_; 2]>::from).collect();
        let case = having_sent_without_keys(&stored, &[Processed, Failed, Acted, Pending, Pending]);
        assert_eq!(case.doubts(&file), [DoubtKind::SentBefore]);
        let rows = case.choosing(|it| it.repeat = Some(false)).plan(&file).rows;
        let left_out: Vec<_> = rows.left_out.iter().map(|row| row.status).collect();
        assert_eq!((rows.numbers, left_out), (vec![4, 5], vec![Processed, Unknown, Unknown]));
    }
    let case = having_sent_without_keys(&[["c", "100"]], &[Processed]);
    assert_eq!(case.sends("Item,Amount\nc,10\nd,100"), ["c|10", "d|100"]);

    let (mut case, rounded) = (
        having_sent_without_keys(&[["a", "12.6"], ["b", "13"]], &[Processed; 2]).choosing(|it| it.repeat = Some(false)),
        workbook(&[&["Item|Amount", "a|12.6@0", "b|13@0"]]),
    );
    case.needs.slots.push(Slot::default());
    for (club, count) in [("north", 0), ("south", 2)] {
        case.needs.slots[2] = Slot { value: Some(club.into()), is_given: true, ..slot("club") };
        assert_eq!(case.sends(&rounded).len(), count);
    }
}
