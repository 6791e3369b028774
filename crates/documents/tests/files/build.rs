//! Builds small Office files and PDFs.

use flate2::{Compression, write::ZlibEncoder};
use std::io::{Cursor, Write};

pub fn zip(parts: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::DEFAULT).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The container of Office's old formats, with one stream.
pub fn compound_file(stream: &str, content: &[u8]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    file.create_stream(stream).unwrap().write_all(content).unwrap();
    file.into_inner().into_inner()
}

/// Each sheet is its attributes and its XML. Styles 1 to 5 are a date, a date and time, a time, a percentage and `00000`.
pub fn xlsx(settings: &str, sheets: &[(&str, &str)]) -> Vec<u8> {
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    let (mut entries, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (id, (attributes, content)) in (1..).zip(sheets) {
        entries += &format!(r#"<sheet {attributes} sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
        parts.push((format!("xl/worksheets/{id}.xml"), format!("<worksheet>{content}</worksheet>")));
    }
    let styles = [0, 14, 22, 20, 10, 164].map(|id| format!(r#"<xf numFmtId="{id}"/>"#)).concat();
    let custom = r#"<numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>"#;
    parts.extend([
        (
            "_rels/.rels".into(),
            format!("<Relationships>{}</Relationships>", link(1, "officeDocument", "xl/workbook.xml")),
        ),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{kinds}">{settings}<sheets>{entries}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".into(), format!("<styleSheet>{custom}<cellXfs>{styles}</cellXfs></styleSheet>")),
    ]);
    zip(&parts)
}

/// Rows of cells between bars. `1#45000` is the number 45000 in style 1.
pub fn sheet(rows: &[&str], merges: &[&str]) -> String {
    let cell = |text: &str| match text.split_once('#') {
        Some((style, number)) => format!(r#"<c s="{style}"><v>{number}</v></c>"#),
        None => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let rows: String =
        rows.iter().map(|row| format!("<row>{}</row>", row.split('|').map(cell).collect::<String>())).collect();
    let merges: String = merges.iter().map(|range| format!(r#"<mergeCell ref="{range}"/>"#)).collect();
    format!("<sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells>")
}

pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn stream(entries: &str, data: impl AsRef<[u8]>) -> Vec<u8> {
    let data = data.as_ref();
    [format!("<<{entries}/Length {}>>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
}

/// Letter-sized pages on which `/F` is Helvetica.
#[derive(Default)]
pub struct Pdf<'a> {
    /// Content streams.
    pub pages: Vec<Vec<u8>>,
    /// Numbered from 3. Each is in the resources, as font and as external object, under `/O` and its number.
    pub objects: Vec<Vec<u8>>,
    pub page_entries: &'a str,
    pub trailer_entries: &'a str,
}

impl Pdf<'_> {
    pub fn of(pages: &[&str]) -> Self {
        Self { pages: pages.iter().map(|page| stream("", page)).collect(), ..Self::default() }
    }

    pub fn with(mut self, object: impl Into<Vec<u8>>) -> Self {
        self.objects.push(object.into());
        self
    }

    pub fn bytes(self) -> Vec<u8> {
        let (first, count) = (3 + self.objects.len(), self.pages.len());
        let named: String = (3..first).map(|number| format!("/O{number} {number} 0 R")).collect();
        let helvetica = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>";
        let shared = format!("/MediaBox[0 0 612 792]/Resources<</Font<</F{helvetica}{named}>>/XObject<<{named}>>>>");
        let kids: String = (0..count).map(|index| format!("{} 0 R ", first + 2 * index)).collect();
        let tree = format!("<</Type/Pages/Count {count}/Kids[{kids}]{shared}>>");
        let mut objects = [vec![b"<</Type/Catalog/Pages 2 0 R>>".to_vec(), tree.into()], self.objects].concat();
        for content in self.pages {
            let page = format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R{}>>", objects.len() + 2, self.page_entries);
            objects.extend([page.into(), content]);
        }
        let (mut file, size) = (b"%PDF-1.7\n".to_vec(), objects.len() + 1);
        let mut index = format!("xref\n0 {size}\n0000000000 65535 f \n");
        for (number, object) in (1..).zip(objects) {
            index += &format!("{:010} 00000 n \n", file.len());
            file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
        }
        let (entries, start) = (self.trailer_entries, file.len());
        file.extend(
            format!("{index}trailer\n<</Size {size}/Root 1 0 R{entries}>>\nstartxref\n{start}\n%%EOF\n").bytes(),
        );
        file
    }
}

/// Draws 10-point text on a line, counted from the top.
pub fn at(x: u32, line: u32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {} Td ({text}) Tj ET\n", 750 - 12 * line)
}
