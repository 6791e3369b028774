//! Writes small PDFs.

pub enum Page {
    Lines(Vec<String>),
    /// A JPEG of 400 by 300 pixels.
    Scan(Vec<u8>),
}

pub fn of_text(pages: &[&str]) -> Vec<u8> {
    write(pages.iter().map(|text| Page::Lines(text.lines().map(str::to_owned).collect())).collect(), "")
}

pub fn encrypted() -> Vec<u8> {
    let keys = format!("/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({0})/U({0})>>/ID[(a)(a)]", "k".repeat(32));
    write(vec![Page::Lines(Vec::new())], &keys)
}

fn stream(entries: &str, data: &[u8]) -> Vec<u8> {
    [format!("<<{entries}/Length {}>>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
}

pub fn write(pages: Vec<Page>, trailer: &str) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|index| format!("{} 0 R ", 3 + 3 * index)).collect();
    let tree = format!("<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 612 792]>>", pages.len());
    let mut objects = vec![b"<</Type/Catalog/Pages 2 0 R>>".to_vec(), tree.into()];
    for page in pages {
        let (content, kind, resource) = match page {
            Page::Lines(lines) => {
                let shown: String = lines.iter().map(|line| format!("({line})' ")).collect();
                let font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>".to_vec();
                (format!("BT/R 11 Tf 14 TL 50 750 Td {shown}ET"), "Font", font)
            }
            Page::Scan(jpeg) => {
                let entries =
                    "/Subtype/Image/Width 400/Height 300/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode";
                ("612 0 0 792 0 0 cm/R Do".to_owned(), "XObject", stream(entries, &jpeg))
            }
        };
        let next = objects.len() + 2;
        let page =
            format!("<</Type/Page/Parent 2 0 R/Contents {next} 0 R/Resources<</{kind}<</R {} 0 R>>>>>>", next + 1);
        objects.extend([page.into(), stream("", content.as_bytes()), resource]);
    }
    // A comment holds nearly every byte value, so a transfer that treats the file as text damages it.
    let mut file: Vec<u8> =
        b"%PDF-1.7\n%".iter().copied().chain((0..=255).filter(|byte| !b"\r\n".contains(byte))).collect();
    file.push(b'\n');
    let size = objects.len() + 1;
    let mut index = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    let end = format!("{index}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{}\n%%EOF\n", file.len());
    [file, end.into()].concat()
}
