//! Rows that are not items.

use crate::*;
use workflows::rows::share;

#[test]
fn totals_units_and_repeated_headers_are_left_out_and_said_so() {
    let bodies = [
        "a;10\nb;50\nTotal;60",
        "Total;60\na;10\nb;50",
        "a;10\nSous-total;10\nb;50\nSous-total;50\nTotal général :;60",
        "a;10\nb;50\n合计;€ 60",
        ";EUR\na;10\nb;50",
        "(name);[kg]\na;10\nb;50",
        "a;10\nITEM;Amount\nb;50",
    ];
    for body in bodies {
        let file = format!("Item;Amount\n{body}");
        assert_eq!(Case::items().sends(&file), ["a|10", "b|50"], "{body}");
        assert!(Case::items().plan(&file).notes[0].contains("left out"), "{body}");
    }
}

#[test]
fn a_row_that_may_be_an_item_is_a_doubt() {
    let bodies = [
        ("a,10\nb,50\nTotal,7", 3),
        ("a,10\nb,50\nColgate Total,60", 3),
        ("a,10\nb,50\n,60", 3),
        ("a,10\nb,50\n\nSource: our shop", 3),
        ("Article,Montant\na,10\nb,50", 1),
    ];
    for (body, number) in bodies {
        let (case, file) = (Case::items(), format!("Item,Amount\n{body}"));
        assert_eq!(case.doubts(&file), [DoubtKind::Row(number)], "{body}");
        assert_eq!(case.choosing(|it| it.skip = [number].into()).sends(&file), ["a|10", "b|50"]);
        assert_eq!(case.choosing(|it| it.include = [number].into()).sends(&file).len(), 3);
    }
}

#[test]
fn one_sum_among_a_row_s_numbers_may_be_chance() {
    for body in ["1,Shell,50\n2,BP,70\n3,Total Energies,90", "2027,Ada,50\n2027,Suma,70"] {
        assert!(matches!(Case::items().doubts(format!("No,Item,Amount\n{body}"))[..], [DoubtKind::Row(_)]), "{body}");
    }
    assert_eq!(Case::items().sends("No,Item,Amount\n1,a,50\n2,b,70\n,Fruit total,120"), ["a|50", "b|70"]);
}

#[test]
fn a_row_that_is_included_still_fails_for_a_cell_that_cannot_be_sent() {
    let case = Case::new([slot("item"), of_form("day", FieldForm::Date)]).choosing(|it| it.include = [2, 3].into());
    let rows = case.plan(workbook(&[&["Item|Day", "a|2027-01-01", "~b|soon", "c|never"]])).rows;
    let statuses: Vec<_> = rows.left_out.iter().map(|row| row.status).collect();
    assert_eq!((rows.numbers, statuses), (vec![1], vec![ItemStatus::Failed; 2]));
}

#[test]
fn items_that_only_resemble_such_rows_are_sent() {
    for body in ["a,1\n,2\nz,3", "a,1\nb,2\nc,3", "a,1\nb,2\nTotal Energies,9", "a,n/a\nb,2\nc,5", "a,1\nb,2\nc,"] {
        assert_eq!(Case::items().sends(format!("Item,Amount\n{body}")).len(), 3, "{body}");
    }
}

#[test]
fn only_the_rows_that_a_filter_shows_are_sent() {
    let file = workbook(&[&["Item|Amount", "a|1@0", "~b|2@0", "~c|4@0", "d|8@0", "Total|9@0"]]);
    assert_eq!(Case::items().sends(&file), ["a|1", "d|8"]);
    let notes = ["2 rows are left out (2, 3). Hidden in the sheet.", "Row 5 is left out. A total of other rows."];
    assert_eq!(Case::items().plan(&file).notes, notes);
    assert_eq!(Case::items().choosing(|it| it.include = [3].into()).sends(&file), ["a|1", "c|4", "d|8"]);
}

#[test]
fn a_row_with_nothing_to_send_is_left_out_and_keeps_its_number() {
    let rows = Case::items().plan("Item,Amount,Note\na,1,x\n,,later\nb,5,y").rows;
    assert_eq!((rows.numbers, rows.left_out[0].number), (vec![1, 3], 2));
}

#[test]
fn a_file_has_from_one_to_five_thousand_rows() {
    let plan = |count| Case::items().try_plan(format!("Item,Amount\n{}", "a,1\n".repeat(count)));
    assert_eq!(plan(5_000).unwrap().rows.keys.len(), 5_000);
    assert!([0, 5_001].into_iter().all(|count| plan(count).unwrap_err().contains("from 1 to")));
}

#[test]
fn each_run_gets_its_share_with_its_own_values_and_keys() {
    let case = Case::new([slot("item"), of_form("amount", FieldForm::Number)]);
    let all = case.plan("Item;Amount\na;1,5\nb;2,5\nc;x\nd;4,5\ne;5,5").rows;
    let [first, second] = [0, 1].map(|turn| share(all.clone(), (turn, 2)));
    assert_eq!((&first.numbers, first.left_out.len(), second.left_out.len()), (&vec![1, 5], 1, 0));
    assert_eq!((second.values(1)["amount"].as_str(), &second.keys[..]), ("4.5", &all.keys[1..3]));
}
