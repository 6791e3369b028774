//! Reads a skill's file: Markdown, after an optional header of YAML between two lines of `---`.

use crate::error::FileError;
use crate::http_tool::{HttpTool, RawTool};
use crate::pattern::Pattern;
use crate::skill::Skill;
use protocol::skills::MAX_SKILL_KB;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_saphyr::{Spanned, UserMessageFormatter};
use words::t;

const FORMAT: u32 = 1;
const MAX_ID_CHARS: usize = 64;
const MAX_TOOLS: usize = 12;
const MAX_URLS: usize = 100;

#[derive(Default, Deserialize)]
struct Version {
    skill_format: Option<Spanned<u32>>,
}

/// Other keys are ignored, as other programs read the same files.
#[derive(Default, Deserialize)]
struct Header {
    name: Option<Spanned<String>>,
    description: Option<String>,
    urls: Option<Vec<Spanned<String>>>,
    tools: Option<Vec<RawTool>>,
}

/// The header with its opening line, so that its lines are numbered as the file's; and the rest.
fn split(source: &str) -> Result<(&str, &str), FileError> {
    let mut lines = source.split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| line.trim_end() == "---") else { return Ok(("", source)) };
    let mut end = first.len();
    for line in lines {
        if line.trim_end() == "---" {
            return Ok((&source[..end], &source[end + line.len()..]));
        }
        end += line.len();
    }
    Err(FileError::on_first_line(t!("skill-header-open")))
}

fn yaml<T: DeserializeOwned + Default>(header: &str) -> Result<T, FileError> {
    if header.lines().skip(1).all(|line| line.trim().is_empty()) {
        return Ok(T::default());
    }
    serde_saphyr::from_str(header).map_err(|error| {
        let said = error.without_snippet().render_with_formatter(&UserMessageFormatter);
        let reason = said.rsplit_once(" at line ").map_or(said.as_str(), |(reason, _)| reason).to_owned();
        FileError { line: error.location().map_or(1, |place| place.line()), reason }
    })
}

fn trimmed(source: &str) -> &str {
    source.trim_start_matches('\u{feff}')
}

pub fn read(source: &str) -> Result<Skill, FileError> {
    if source.len() > MAX_SKILL_KB << 10 {
        return Err(FileError::on_first_line(t!("skill-too-large", kilobytes = MAX_SKILL_KB)));
    }
    let (header, advice) = split(trimmed(source))?;
    if let Some(format) = yaml::<Version>(header)?.skill_format.filter(|format| format.value > FORMAT) {
        return Err(FileError::at(&format, t!("skill-newer", format = format.value, known = FORMAT)));
    }
    let last_line = header.lines().count() as u64 + 1;
    let (Header { name, description, urls, tools }, advice) = (yaml(header)?, advice.trim());

    let heading = advice.lines().find_map(|line| line.strip_prefix("# "));
    let id = id_of(name.as_ref().map(|name| name.value.as_str()).or(heading).unwrap_or_default());
    if !(1..=MAX_ID_CHARS).contains(&id.chars().count()) {
        let line = name.map_or(1, |name| name.referenced.line());
        return Err(FileError { line, reason: t!("skill-name-wrong", most = MAX_ID_CHARS) });
    }
    let opening = advice.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let description = description.as_deref().or(opening).unwrap_or_default().split_whitespace();
    let description = description.collect::<Vec<_>>().join(" ");

    let (urls, tools) = (patterns(urls.unwrap_or_default())?, checked(tools.unwrap_or_default())?);
    if advice.is_empty() && tools.is_empty() {
        return Err(FileError { line: last_line, reason: t!("skill-empty") });
    }
    Ok(Skill { id, description, advice: advice.replace('\r', ""), urls, tools, is_own: false })
}

fn patterns(written: Vec<Spanned<String>>) -> Result<Vec<Pattern>, FileError> {
    if let Some(extra) = written.get(MAX_URLS) {
        return Err(FileError::at(extra, t!("skill-list-long", most = MAX_URLS)));
    }
    let wrong = |url: &Spanned<String>| FileError::at(url, t!("skill-pattern-wrong", pattern = url.value.as_str()));
    written.iter().map(|url| Pattern::parse(&url.value).ok_or_else(|| wrong(url))).collect()
}

fn checked(written: Vec<RawTool>) -> Result<Vec<HttpTool>, FileError> {
    let mut tools: Vec<HttpTool> = Vec::new();
    for tool in written {
        let tool = HttpTool::check(tool)?;
        if tools.len() == MAX_TOOLS {
            return Err(FileError { line: tool.line, reason: t!("skill-list-long", most = MAX_TOOLS) });
        }
        if tools.iter().any(|earlier| earlier.name == tool.name) {
            return Err(tool.name_taken());
        }
        tools.push(tool);
    }
    Ok(tools)
}

/// `PDF Forms` is `pdf-forms`.
pub fn id_of(name: &str) -> String {
    let name = name.to_lowercase();
    name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// The file with its format stated, unless its header is written in a style that takes no further line.
pub fn with_format_version(source: &str) -> String {
    let (source, stamp) = (trimmed(source), format!("---\nskill_format: {FORMAT}\n"));
    let stamped = match split(source) {
        Ok(("", _)) => format!("{stamp}---\n{source}"),
        _ => stamp + source.split_once('\n').map_or("", |(_, rest)| rest),
    };
    // A file that states it already would now have the key twice, which is refused.
    if read(&stamped).is_ok() { stamped } else { source.to_owned() }
}
