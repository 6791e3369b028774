//! Ten PDFs from Debian's packages, by different typesetters and in four languages. They stay in the cache.

use super::output;
use anyhow::{Context, Result};
use runner::locate;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

/// Each package, and its file below `usr/share`.
const FILES: [(&str, &str); 10] = [
    ("bash-doc", "doc/bash/bash.pdf"),
    ("bzip2-doc", "doc/bzip2/manual.pdf.gz"),
    ("debian-faq", "doc/debian/FAQ/debian-faq.en.pdf.gz"),
    ("debian-history", "doc/debian-history/docs/project-history.ko.pdf"),
    ("debian-refcard", "doc/debian-refcard/refcard-en-a4.pdf.gz"),
    ("developers-reference", "developers-reference/developers-reference.pdf"),
    ("glpk-doc", "doc/glpk-doc/glpk.pdf"),
    ("libtasn1-doc", "doc/libtasn1-doc/libtasn1.pdf"),
    ("maint-guide-ja", "doc/maint-guide-ja/maint-guide.ja.pdf"),
    ("maint-guide-zh-cn", "doc/maint-guide-zh-cn/maint-guide.zh-cn.pdf"),
];

pub fn poppler(program: &str) -> Result<Command> {
    let found = locate::on_path(program).or_else(|| locate::in_cache("poppler", program));
    found.map(Command::new).with_context(|| format!("{program} is missing. Install Poppler"))
}

pub fn fetch() -> Result<Vec<PathBuf>> {
    let folder = locate::cache().join("debian-pdfs");
    let _lock = locate::lock(&folder)?;
    fs::create_dir_all(&folder)?;
    let fetch_one = |(package, path): &(&str, &str)| {
        let pdf = folder.join(format!("{package}.pdf"));
        if !pdf.is_file() {
            let work = tempfile::tempdir_in(&folder)?;
            output(Command::new("apt-get").args(["download", package]).current_dir(&work))
                .with_context(|| format!("cannot download {package}. This takes Debian, after `apt-get update`"))?;
            let archive = work.path().read_dir()?.next().context("apt-get downloaded nothing")??.path();
            output(Command::new("dpkg-deb").arg("--extract").arg(archive).arg(work.path()))?;
            let (packed, plain) = (work.path().join("usr/share").join(path), work.path().join("plain.pdf"));
            output(Command::new("gzip").arg("-cdf").arg(packed).stdout(File::create(&plain)?))?;
            fs::rename(plain, &pdf)?;
        }
        Ok(pdf)
    };
    FILES.iter().map(fetch_one).collect()
}
