//! Telling what a file is, and in which encoding.

use crate::{build, read, refusal, text, typed};
use documents::{Error, Kind, ReadOptions, limits};
use encoding_rs::{BIG5, EUC_KR, GBK, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

fn text_as(bytes: &[u8], media_type: &str) -> String {
    documents::read(bytes, &typed(media_type), &ReadOptions::default()).unwrap().text()
}

#[test]
fn any_charset_is_read_under_a_right_wrong_or_missing_declaration() {
    let japanese = "ご注文ありがとうございます。商品は明日、東京の倉庫から発送いたします。";
    let samples = [
        (GBK, "感谢您的订购。我们将在明天从北京的仓库发货，请注意查收。"),
        (BIG5, "感謝您的訂購。我們將在明天從台北的倉庫出貨，請注意查收。"),
        (SHIFT_JIS, japanese),
        (ISO_2022_JP, japanese),
        (EUC_KR, "주문해 주셔서 감사합니다. 상품은 내일 서울 창고에서 발송됩니다."),
        (WINDOWS_1251, "Спасибо за заказ. Товар будет отправлен завтра со склада в Москве."),
        (WINDOWS_1252, "Grüße aus Köln – das Café kostet 5 €."),
        (UTF_8, "Grüße, 東京"),
    ];
    for (encoding, sample) in samples {
        for declared in [encoding.name(), "utf-8", "iso-8859-1", "shift_jis", "utf-16", "nonsense", ""] {
            let read = text_as(&encoding.encode(sample).0, &format!("text/plain; charset={declared}"));
            assert_eq!(read, sample, "{} declared as {declared}", encoding.name());
        }
    }
}

#[test]
fn a_declaration_settles_text_too_short_to_tell() {
    assert_eq!(text_as(b"5 \xA4", "text/plain;charset=\"ISO-8859-15\""), "5 €");
    assert_eq!(text(b"<html><meta charset=gbk><p>\xD6\xD0"), "中");
}

#[test]
fn utf8_is_read_under_a_servers_wrong_default() {
    assert_eq!(text_as("Zoë".as_bytes(), "text/plain; charset=iso-8859-1"), "Zoë");
}

#[test]
fn utf16_is_read_by_its_mark_and_refused_without_it() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = "\u{FEFF}Zoë in 東京\r\nnext".encode_utf16().flat_map(order).collect();
        assert_eq!(refusal(&bytes[2..]), "unsupported");
        assert_eq!(text(bytes), "Zoë in 東京\nnext");
    }
}

#[test]
fn one_broken_character_does_not_spoil_utf8() {
    assert_eq!(text(["Größe für Äpfel ".as_bytes(), b"\xE2\x82"].concat()), "Größe für Äpfel \u{FFFD}");
}

#[test]
fn content_outweighs_the_stated_type() {
    let pdf = build::Pdf::of(&[""]).bytes();
    let after_warning = [b"<b>Warning</b>: headers already sent\n", &pdf[..]].concat();
    let cases: [(&[u8], _, _); 8] = [
        (&pdf, "text/html", Kind::Pdf),
        (&after_warning, "text/html", Kind::Pdf),
        (b"<!-- x --> <!DOCTYPE HTML><p>Sign in", "application/pdf", Kind::Html),
        (br#" {"a": "<b>x</b>"}"#, "text/html", Kind::Json),
        (b"a;b\n1;2\n3;4\n", "application/vnd.ms-excel", Kind::Csv),
        (b"Files begin with %PDF-1.7", "application/pdf", Kind::Text),
        (b"Well, yes.\nThen, no.\nSo, maybe.\n", "text/plain", Kind::Text),
        (b"a = 1;\nb = 2;\nc = 3;\n", "text/plain", Kind::Text),
    ];
    for (bytes, media_type, kind) in cases {
        assert_eq!(documents::read(bytes, &typed(media_type), &ReadOptions::default()).unwrap().kind, kind);
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    assert_eq!([refusal(""), refusal(" \n")], ["empty"; 2]);
    assert_eq!(read(b"\x89PNG\r\n"), Err(Error::Image { media_type: "image/png" }));
    assert_eq!(refusal((0..=255).collect::<Vec<u8>>()), "unsupported");
    assert!(read(build::compound_file("WordDocument", b"")).unwrap_err().to_string().contains("Save it as DOCX"));
    assert_eq!(refusal(build::compound_file("EncryptedPackage", b"")), "encrypted");
    assert_eq!(refusal(&build::xlsx("", &[])[..200]), "damaged");
}

#[test]
fn files_past_the_size_limits_are_refused() {
    assert_eq!(read(vec![b'a'; limits::MAX_FILE_BYTES + 1]), Err(Error::TooLarge { limit_megabytes: 64 }));
    assert_eq!(read(vec![b'a'; limits::MAX_TEXT_BYTES + 1]), Err(Error::TooLarge { limit_megabytes: 16 }));
}

#[test]
fn an_archive_that_states_a_huge_size_is_refused() {
    let mut bytes = build::zip(&[("word/document.xml", "<document/>")]);
    let entry = bytes.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(limits::MAX_INFLATED_BYTES as u32 + 1).to_le_bytes());
    assert_eq!(refusal(bytes), "inflates_too_far");
}
