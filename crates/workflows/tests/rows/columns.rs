//! Which column fills which parameter.

use crate::*;

fn column(name: &str) -> DoubtKind {
    DoubtKind::Column(name.into())
}

#[test]
fn columns_are_found_whatever_their_case_spacing_accents_unit_or_group() {
    let case = Case::new([slot("full_name"), slot("email"), labelled("field_3", &["Société"]), slot("amount")]);
    let file = "Note,Contact E-Mail, FULL  name,SOCIETE,Amount (EUR)\nx,a@b.example,Ada,Acme,3";
    assert_eq!(case.sends(file), ["Ada|a@b.example|Acme|3"]);
    let notes = [
        "The column “Contact E-Mail” is taken for email.",
        "The column “Amount (EUR)” is taken for amount.",
        "These columns are not sent: Note.",
    ];
    assert_eq!(case.plan(file).notes, notes);
}

#[test]
fn a_column_in_another_unit_is_not_taken() {
    let case = Case::new([labelled("weight", &["Weight (kg)"])]);
    assert_eq!(case.doubts("Weight (lb)\n3"), [column("weight")]);
    assert_eq!([case.sends("Weight [KG]\n3"), case.sends("Weight\n3")], [["3"]; 2]);
}

#[test]
fn a_member_s_email_never_goes_to_the_sign_in_form() {
    let sign_in = Slot { is_sign_in: true, ..labelled("email", &["Email"]) };
    let mut case = Case::new([sign_in, slot("full_name"), labelled("email_2", &["Email"])]);
    case.needs.clicked = vec!["Gold".into()];
    let file = "Full name,Email,Plan\nAda,ada@example.org,Silver\nBo,bo@example.org,gold";
    assert_eq!(case.plan(file).rows.columns, [("email_2".into(), 1), ("full_name".into(), 0)].into());
    assert_eq!(case.doubts(file), [DoubtKind::UnusedColumn("Plan".into())]);
    assert_eq!(case.choosing(|it| it.ignored_columns = ["plan".into()].into()).doubts(file), []);
    assert_eq!(case.sends("Sign in email,Full name,Email\nme,Ada,ada"), ["me|Ada|ada"]);
    assert_eq!(case.doubts("Sign in email,Full name\nme,Ada"), [column("email_2")]);
    assert_eq!(case.with_column("email", Some("Who")).sends("Who,Full name,Email\nme,Ada,ada"), ["me|Ada|ada"]);
    case.needs.slots.push(slot("plan"));
    assert_eq!(case.sends(file), ["Ada|ada@example.org|Silver", "Bo|bo@example.org|gold"]);
}

#[test]
fn one_column_for_two_parameters_is_a_doubt() {
    let quantity = |name, label| labelled(name, &[label, "Quantity"]);
    let case =
        Case::new([quantity("apples_quantity", "Apples Quantity"), quantity("pears_quantity", "Pears Quantity")]);
    assert_eq!(case.doubts("Quantity\n3"), [column("apples_quantity"), column("pears_quantity")]);
    assert_eq!(case.with_column("pears_quantity", None).sends("Quantity\n3"), ["3"]);
    assert_eq!(case.sends("Pears quantity,Apples quantity\n3,4"), ["4|3"]);
}

#[test]
fn two_columns_for_one_parameter_are_a_doubt() {
    let case = Case::new([slot("email")]);
    for header in ["Email,e-mail", "Email,Email", "Email,Email (work)", "Home email,Work email"] {
        assert_eq!(case.doubts(format!("{header}\na,b")), [column("email")], "{header}");
    }
    assert_eq!(case.with_column("email", Some("Email 2")).sends("Email,Email\na,b"), ["b"]);
    assert_eq!(case.sends("Manager email,Email\na,b"), ["b"]);
}

#[test]
fn a_recorded_value_is_never_sent_for_every_row_unasked() {
    let (mut case, file) = (Case::items(), "Item,Cost\na,1");
    assert_eq!(case.doubts(file), [column("amount")]);
    assert_eq!(case.with_column("amount", None).sends(file), ["a"]);
    assert_eq!(case.with_column("Amount", Some("cost")).sends(file), ["a|1"]);
    let unmatched = case.plan("Nom,Prix\na,1");
    assert_eq!((unmatched.doubts.len(), unmatched.rows.numbers.len(), unmatched.mapping.len()), (2, 1, 2));
    case.needs.slots[1].is_given = true;
    assert_eq!(case.sends(file), ["a"]);
    case.needs.slots[1] = Slot { value: None, ..slot("amount") };
    assert_eq!(case.with_column("amount", None).doubts(file), [column("amount")]);
}

#[test]
fn a_checkbox_needs_a_column_only_if_one_is_left_over() {
    let case = Case::new([slot("item"), of_form("urgent", FieldForm::Toggle)]);
    assert_eq!([case.doubts("Item\na"), case.doubts("Item,Rush\na,x")], [vec![], vec![column("urgent")]]);
}

#[test]
fn a_choice_that_names_nothing_is_an_error() {
    let error = |case: Case| case.try_plan("Item,Amount\na,1").unwrap_err();
    let case = Case::items();
    assert!(error(case.with_column("price", None)).contains("no parameter “price”"));
    assert!(error(case.with_column("item", Some("Name"))).contains("no column “Name”"));
    assert!(error(case.choosing(|it| it.ignored_columns = ["Name".into()].into())).contains("no column “Name”"));
    assert!(error(case.choosing(|it| it.skip = [2].into())).contains("no row 2"));
    assert!(error(case.choosing(|it| (it.skip, it.include) = ([1].into(), [1].into()))).contains("both"));
    assert!(error(case.choosing(|it| it.decimal_mark = Some(';'))).contains("“;”"));
}

#[test]
fn of_several_sheets_none_is_guessed() {
    let file = workbook(&[&["Read me"], &["Item|Amount", "a|1"]]);
    assert_eq!(Case::items().doubts(file), [DoubtKind::Sheet(vec!["Sheet1".into(), "Sheet2".into()])]);
}

#[test]
fn a_unit_that_is_a_symbol_counts() {
    let case = Case::new([slot("item"), labelled("price", &["Price (€)"])]);
    assert_eq!(case.sends("Item,Price (€)\na,1"), ["a|1"]);
    for unit in ["$", "%"] {
        assert_eq!(case.doubts(format!("Item,Price ({unit})\na,1")), [DoubtKind::Column("price".into())]);
    }
}
