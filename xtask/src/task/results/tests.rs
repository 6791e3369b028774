//! Files in a folder, against what a run of their rows would send and write over.

use super::*;
use workflows::rows::{Needs, Slot};

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| std::fs::write(folder.0.path().join(name), text).unwrap());
        folder
    }

    fn plan(&self, input: &str, repeats: bool) -> Result<Results> {
        let slots = vec![Slot { name: "name".into(), ..Slot::default() }];
        let needs = Needs { slots, outputs: vec!["fee".into()], ..Needs::default() };
        let (path, mut choices) =
            (self.0.path().join(input), RowChoices { repeat: Some(repeats), ..Default::default() });
        Results::plan(&TableFile::read(&path, &needs, &choices)?, &mut choices, Some(self.0.path()))
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap().replace(['\u{feff}', '\r'], "")
    }
}

const EARLIER: &str = "Name,fee,Outcome,Problem\nAda,12,Done,\nGrace,,Unknown,No answer\nMarry,,Failed,No such name\n";

#[test]
fn rows_that_earlier_results_call_sent_are_left_out_and_keep_what_was_read() {
    let folder = Folder::with(&[("crew.csv", "Name\nEmmy\nAda\nGrace\nMary"), ("crew-results.csv", EARLIER)]);
    assert_eq!(folder.plan("crew.csv", true).unwrap().rows.numbers, [1, 2, 3, 4]);
    folder.plan("crew.csv", false).unwrap().finish().unwrap();
    let expected = "Name,fee,Outcome,Problem\nEmmy,,To do,\nAda,12,Done,\nGrace,,Unknown,No answer\nMary,,To do,\n";
    assert_eq!(folder.read("crew-results.csv"), expected);
}

#[test]
fn a_file_that_is_not_the_results_of_these_rows_is_in_the_way() {
    for other in ["Name,Score\nAda,3", "Boat,Outcome,Problem\nCanoe,Failed,", EARLIER, ""] {
        let folder = Folder::with(&[("crew.csv", "Name\nAda\nEmmy"), ("crew-results.csv", other)]);
        let refusal = folder.plan("crew.csv", true).err().unwrap();
        assert!(refusal.is::<BadUsage>() && refusal.to_string().contains("--downloads"), "{refusal}");
    }
}

#[test]
fn results_of_a_run_with_another_value_for_all_rows_are_in_the_way() {
    let folder = Folder::with(&[("crew.csv", "Name\nAda\nGrace\nEmmy"), ("crew-results.csv", EARLIER)]);
    let plan = |month: &str, repeats| {
        let month = Slot { name: "month".into(), value: Some(month.into()), is_given: true, ..Slot::default() };
        let needs = Needs { slots: vec![Slot { name: "name".into(), ..Slot::default() }, month], ..Needs::default() };
        let (path, mut choices) =
            (folder.0.path().join("crew.csv"), RowChoices { repeat: Some(repeats), ..Default::default() });
        Results::plan(&TableFile::read(&path, &needs, &choices)?, &mut choices, None)
    };
    plan("May", false).unwrap().finish().unwrap();
    assert_eq!(plan("May", false).unwrap().rows.numbers, [3]);
    assert!(plan("June", false).err().unwrap().to_string().contains("other values"));
    assert_eq!(plan("June", true).unwrap().rows.numbers, [1, 2, 3]);
}

#[test]
fn the_input_is_written_over_only_if_it_is_nothing_but_results() {
    let folder = Folder::with(&[("exam-results.csv", "Name\nAda"), ("crew-results.csv", EARLIER)]);
    folder.plan("exam-results.csv", false).unwrap().finish().unwrap();
    let corrected = folder.plan("crew-results.csv", false).unwrap();
    corrected.finish().unwrap();
    assert_eq!((folder.read("exam-results.csv"), corrected.rows.numbers), ("Name\nAda".into(), vec![3]));
    let names = ["crew-results.csv", "exam-results-results.csv", "exam-results.csv"];
    assert_eq!(Vec::from_iter(names_in(folder.0.path()).unwrap()), names);
}

#[test]
fn only_the_copy_that_the_browser_made_during_the_run_is_removed() {
    let folder = Folder::with(&[("crew.csv", "Name\nAda"), ("crew-results (1).csv", "The user's")]);
    let results = folder.plan("crew.csv", false).unwrap();
    for name in ["crew-results (2).csv", "crew-results(3).csv.part", "crew-results (old).csv"] {
        std::fs::write(folder.0.path().join(name), "").unwrap();
    }
    results.finish().unwrap();
    let names = ["crew-results (1).csv", "crew-results (old).csv", "crew-results.csv", "crew.csv"];
    assert_eq!(Vec::from_iter(names_in(folder.0.path()).unwrap()), names);
}

#[test]
fn a_workbook_gets_a_workbook_that_the_next_run_knows() {
    let (folder, rows) = (Folder::with(&[]), ["Ada", "Grace"].map(|name| vec![name.to_owned()]).into());
    let workbook = encode(&Table { header: vec!["Name".into()], rows }, Format::Xlsx, "crew").unwrap();
    std::fs::write(folder.0.path().join("crew.xlsx"), workbook.bytes).unwrap();
    let mut results = folder.plan("crew.xlsx", false).unwrap();
    results.outcomes.insert(2, RowOutcome { status: ItemStatus::Processed, ..RowOutcome::default() });
    results.finish().unwrap();
    for input in ["crew.xlsx", "crew-results.xlsx"] {
        assert_eq!(folder.plan(input, false).unwrap().rows.numbers, [1]);
    }
}
