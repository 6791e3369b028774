//! PDFs: pages, fonts, scans and refusals.

use crate::build::{Pdf, at, deflate, stream};
use crate::{read, refusal, text};
use documents::{Error, MissingText, ReadOptions, Source, limits, page_image};

const FULL_PAGE: &str = "q 612 0 0 792 0 0 cm /O3 Do Q ";
const JPEG: &[u8] = b"\xFF\xD8\xFF\xD9";

fn gaps(bytes: &[u8]) -> Vec<Option<MissingText>> {
    read(bytes).unwrap().sections.iter().map(|section| section.gap).collect()
}

fn composite(encoding: &str, ordering: &str, entries: &str) -> String {
    let system = format!("/CIDSystemInfo<</Registry(Adobe)/Ordering({ordering})/Supplement 2>>");
    let descendant = format!("<</Type/Font/Subtype/CIDFontType0/BaseFont/X{system}>>");
    format!("<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/{encoding}/DescendantFonts[{descendant}]{entries}>>")
}

fn shown_in(font: String, instructions: &str) -> String {
    text(Pdf::of(&[&format!("BT /O3 10 Tf 300 700 Td {instructions} ET")]).with(font).bytes()).replace("[page 1]\n", "")
}

#[test]
fn pages_are_numbered_and_can_be_chosen() {
    let file =
        Pdf::of(&["One", "Two", "Three", "Four"].map(|word| at(50, 0, word)).each_ref().map(String::as_str)).bytes();
    let pages = |list: &str| {
        documents::read(&file, &Source::default(), &ReadOptions { pages: Some(list.into()), ..ReadOptions::default() })
    };
    assert_eq!(pages("3-, 1").unwrap().text(), "[page 1]\nOne\n\n[page 3]\nThree\n\n[page 4]\nFour");
    assert_eq!(pages("4-99").map(|it| (it.page_count, it.sections.len())), Ok((Some(4), 1)));
    assert_eq!(pages("5"), Err(Error::NoSuchPage { page: 5, count: 4 }));
    assert_eq!(
        ["0", "3-1", "first", ","].map(|list| pages(list).unwrap_err().code()),
        ["no_such_page", "bad_pages", "bad_pages", "bad_pages"]
    );
}

#[test]
fn chinese_japanese_and_korean_need_no_map_in_the_file() {
    assert_eq!(shown_in(composite("90ms-RKSJ-H", "Japan1", ""), "<93FA967B8CEA> Tj"), "日本語");
    assert_eq!(shown_in(composite("GBK-EUC-H", "GB1", ""), "<D6D0CEC4> Tj"), "中文");
    assert_eq!(shown_in(composite("UniKS-UCS2-H", "Korea1", ""), "<D55CAE00> Tj"), "한글");
    assert_eq!(shown_in(composite("Identity-H", "Japan1", ""), "<034B034D> Tj"), "あい");
}

#[test]
fn vertical_lines_are_read_from_the_right() {
    let lines = "<4E094E8C> Tj 15 0 Td <65E5672C> Tj";
    assert_eq!(shown_in(composite("UniJIS-UCS2-V", "Japan1", ""), lines), "日本\n三二");
}

#[test]
fn ligatures_are_spelt_out_and_hebrew_is_turned_round() {
    let map = "1 begincodespacerange <0000> <FFFF> endcodespacerange 6 beginbfchar \
        <0001> <FB01> <0002> <05D0> <0003> <05D1> <0004> <0020> <0005> <0031> <0006> <0032> endbfchar";
    let file = Pdf::of(&["BT /O3 10 Tf 50 700 Td <0001> Tj 0 -12 Td <00050006000400030002> Tj ET"]);
    let file = file.with(composite("Identity-H", "Identity", "/ToUnicode 4 0 R")).with(stream("", map));
    assert_eq!(text(file.bytes()), "[page 1]\nfi\nאב 12");
}

#[test]
fn a_font_without_a_unicode_map_is_named_unless_the_page_supplies_the_text() {
    let font = || composite("Identity-H", "Identity", "");
    assert_eq!(shown_in(font(), "<00010002> Tj"), format!("[{}]", MissingText::UnknownCharacters.explanation()));
    assert_eq!(shown_in(font(), "/Span <</ActualText (ok)>> BDC <00010002> Tj EMC"), "ok");
}

#[test]
fn what_was_typed_into_a_form_stands_beside_its_label() {
    let page_entries = "/Annots[<</Subtype/Widget/Rect[120 748 220 762]/AP<</N 3 0 R>>>>]";
    let appearance = stream("/Subtype/Form/BBox[0 0 100 14]", "BT /F 10 Tf 2 2 Td (Ada) Tj ET");
    assert_eq!(
        text(Pdf { page_entries, ..Pdf::of(&[&at(50, 0, "Name:")]) }.with(appearance).bytes()),
        "[page 1]\nName:\tAda"
    );
}

#[test]
fn a_scan_is_named_and_its_jpeg_handed_over() {
    let stamped = format!("{FULL_PAGE}{}", at(50, 0, "Scanned with a phone"));
    let recognised =
        format!("{FULL_PAGE}3 Tr {}", (0..9).map(|line| at(50, line, "Words found by OCR")).collect::<String>());
    let pages = [FULL_PAGE, &stamped, &recognised, "", &"0 0 m 1 1 2 2 3 3 c f ".repeat(60)];
    let file =
        |filter, data: &[u8]| Pdf::of(&pages).with(stream(&format!("/Subtype/Image/Filter{filter}"), data)).bytes();
    let jpeg = file("/DCTDecode", JPEG);
    assert_eq!(
        gaps(&jpeg),
        [Some(MissingText::ScannedJpeg), Some(MissingText::ScannedJpeg), None, None, Some(MissingText::Drawn)]
    );
    assert!(text(&jpeg).starts_with("[page 1]\n[This page is a scanned picture."));
    assert_eq!(page_image(&jpeg, 1).unwrap().bytes, JPEG);
    assert_eq!(page_image(&file("[/FlateDecode/DCTDecode]", &deflate(JPEG)), 1).unwrap().bytes, JPEG);
    assert_eq!(
        [0, 4, 6].map(|page| page_image(&jpeg, page).unwrap_err().code()),
        ["no_such_page", "no_page_image", "no_such_page"]
    );
    let fax = file("/CCITTFaxDecode", b"x");
    assert_eq!((gaps(&fax)[0], page_image(&fax, 1)), (Some(MissingText::Scanned), Err(Error::NoPageImage(1))));
}

#[test]
fn an_encrypted_file_is_named() {
    let keys = format!("<</Filter/Standard/V 1/R 2/P -4/O({0})/U({0})>>", "k".repeat(32));
    let file = Pdf { trailer_entries: "/Encrypt 3 0 R/ID[(a)(a)]", ..Pdf::of(&[""]) }.with(keys);
    assert_eq!(refusal(file.bytes()), "encrypted");
}

#[test]
fn a_file_cut_short_gives_its_whole_pages_and_names_the_rest() {
    let file = Pdf::of(&[&at(50, 0, "Kept"), &at(50, 0, "Lost")]).bytes();
    let cut = &file[..file.windows(7).position(|bytes| bytes == b"6 0 obj").unwrap()];
    let pages = format!("[page 1]\nKept\n\n[page 2]\n[{}]\n\n[The file is damaged", MissingText::Damaged.explanation());
    assert!(text(cut).starts_with(&pages));
    assert_eq!(refusal(&file[..20]), "damaged");
}

fn six_pages() -> Vec<u8> {
    Pdf::of(&[at(50, 0, "Some words").as_str(); 6]).bytes()
}

fn start_of(file: &[u8], text: &str) -> usize {
    memchr::memmem::find(file, text.as_bytes()).unwrap()
}

#[test]
fn a_file_that_lost_pages_never_passes_for_a_shorter_one() {
    let file = six_pages();
    let (fourth, index) = (start_of(&file, "9 0 obj"), start_of(&file, "xref"));
    let mut with_hole = file.clone();
    with_hole[fourth..index].fill(0);
    let note = "The file is damaged or incomplete. Only 3 of its 6 pages can be found. Download or save it again.";
    for damaged in [&file[..fourth], &with_hole] {
        let document = read(damaged).unwrap();
        assert_eq!((document.sections.len(), document.page_count, document.notes), (3, Some(6), vec![note.to_owned()]));
        let options = ReadOptions { pages: Some("5".into()), ..ReadOptions::default() };
        assert_eq!(documents::read(damaged, &Source::default(), &options).unwrap_err().code(), "damaged");
    }
    for length in (10..index).step_by(7) {
        let said = read(&file[..length]).map_or_else(|error| error.to_string(), |document| document.notes.concat());
        assert!(said.contains("damaged"), "{length}");
    }
}

#[test]
fn only_objects_after_the_last_end_marker_make_a_file_damaged() {
    let notes = |end: &str| read([&six_pages(), end.as_bytes()].concat()).unwrap().notes.len();
    let update = format!("20 0 obj\n<<>>\nendobj\nstartxref\n{}\n%%EOF", start_of(&six_pages(), "xref"));
    assert_eq!(["", &"\0".repeat(5000), "<html>Served in 2 ms</html>", &update].map(notes), [0; 4]);
    assert_eq!(notes(&update[..12]), 1);
}

#[test]
fn pages_are_found_without_the_catalog_and_lost_fonts_give_no_gibberish() {
    let file = Pdf::of(&[&at(50, 0, "Plain words"), &at(50, 0, "7UXPSD LVWRULMD")]).bytes();
    let document = read([b"%PDF-1.7\n", &file[start_of(&file, "3 0 obj")..start_of(&file, "xref")]].concat()).unwrap();
    let pages: Vec<_> = document.sections.iter().map(|page| (page.text.as_str(), page.gap)).collect();
    assert_eq!(pages, [("Plain words", Some(MissingText::Damaged)), ("", Some(MissingText::Damaged))]);
    assert_eq!(document.page_count, None);
}

#[test]
fn a_form_that_draws_itself_ends() {
    let file = Pdf::of(&["/O3 Do"]).with(stream("/Subtype/Form", "/O3 Do")).bytes();
    assert_eq!(gaps(&file), [Some(MissingText::Damaged)]);
    let fanning = format!("/O3 Do /O3 Do /O3 Do ({})", "x".repeat(1 << 20));
    assert_eq!(refusal(Pdf::of(&["/O3 Do"]).with(stream("/Subtype/Form", fanning)).bytes()), "inflates_too_far");
}

#[test]
fn a_stream_that_inflates_too_far_is_refused() {
    // Ending each block on a byte, with no memory of the one before, lets it be repeated without compressing more.
    let mut block = Vec::with_capacity(1 << 16);
    let mut compressor = flate2::Compress::new(flate2::Compression::fast(), false);
    compressor.compress_vec(&vec![b' '; 1 << 20], &mut block, flate2::FlushCompress::Full).unwrap();
    let bomb = [&b"\x78\x01"[..], &block.repeat((limits::MAX_INFLATED_BYTES >> 20) + 1)].concat();
    let content = Pdf { pages: vec![stream("/Filter[/FlateDecode/FlateDecode]", deflate(&bomb))], ..Pdf::default() };
    let objects = Pdf::of(&[""]).with(stream("/Type/ObjStm/Filter/FlateDecode", &bomb));
    assert_eq!([refusal(content.bytes()), refusal(objects.bytes())], ["inflates_too_far"; 2]);
}
