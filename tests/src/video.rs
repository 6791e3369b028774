//! For tests of recording: browsers that let it start unattended, and what FFmpeg makes of the files.

use anyhow::{Context, Result, ensure};
use runner::{Browser, Launch, Supervised, locate};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::io::Write;
use std::process::Command;
use tempfile::NamedTempFile;

/// Chrome then captures any tab as if the user had invoked the extension on it. Pages may play sound unasked.
pub fn allow_tab_capture(mut launch: Launch) -> Result<Launch> {
    let dir = launch.extension.clone().unwrap_or_else(|| Browser::Chrome.extension_dir()).canonicalize()?;
    // An unpacked extension's id is the hash of its path, with letters for digits.
    let hash = Sha256::digest(dir.as_os_str().as_encoded_bytes());
    let id: String =
        hash[..16].iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|it| char::from(b'a' + it)).collect();
    launch.chrome_args.push(format!("--allowlisted-extension-id={id}"));
    launch.chrome_args.push("--autoplay-policy=no-user-gesture-required".into());
    Ok(launch)
}

/// A headless browser has no screen to share. This one lasts as long as the returned process is kept.
pub async fn on_a_screen(launch: Launch) -> Result<(Supervised, Launch)> {
    let arguments = ["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"];
    let mut server = Supervised::spawn(Command::new("Xvfb").args(arguments))?;
    let announced = async |server: &Supervised| {
        server.log().split_inclusive('\n').find_map(|line| line.strip_suffix('\n')?.parse::<u32>().ok())
    };
    let display = Some(format!(":{}", server.ready(announced).await?));
    Ok((server, Launch { display, ..launch }))
}

/// A file of video or sound that FFmpeg decodes from end to end without complaint.
pub struct Media {
    file: NamedTempFile,
    /// As its header states.
    pub seconds: f64,
    /// In alphabetical order.
    pub codecs: Vec<String>,
}

impl Media {
    pub fn probe(bytes: &[u8]) -> Result<Self> {
        let mut media = Self { file: NamedTempFile::new()?, seconds: 0.0, codecs: Vec::new() };
        media.file.write_all(bytes)?;
        let entries = "-count_frames -show_entries format=duration:stream=codec_name:packet=pts_time -of json";
        let found: Value = serde_json::from_slice(&media.run("ffprobe", entries, "")?)?;
        let all = |list: &str, field: &'static str| {
            found[list].as_array().into_iter().flatten().filter_map(move |entry| entry[field].as_str())
        };
        media.seconds = found["format"]["duration"].as_str().context("the file states no duration")?.parse()?;
        media.codecs = all("streams", "codec_name").map(str::to_owned).collect();
        media.codecs.sort();
        let last = all("packets", "pts_time").filter_map(|time| time.parse().ok()).fold(0.0, f64::max);
        ensure!((media.seconds - last).abs() < 0.2, "it states {} s, and its last frame is at {last} s", media.seconds);
        Ok(media)
    }

    /// The time of the picture on which a seek to `seconds` lands.
    pub fn seek(&self, seconds: f64) -> Result<f64> {
        let first = format!("-select_streams v -read_intervals {seconds}%+#1 -show_entries frame=pts_time -of json");
        let found: Value = serde_json::from_slice(&self.run("ffprobe", &first, "")?)?;
        Ok(found["frames"][0]["pts_time"].as_str().context("no picture follows the seek")?.parse()?)
    }

    /// The red, green and blue of the first picture from that time on: just below its middle, where a screen has the pointer.
    pub fn colour_at(&self, seconds: f64) -> Result<[u8; 3]> {
        let pixel = "-frames:v 1 -vf format=rgb24,crop=1:1:iw/2:ih*0.6 -f rawvideo -";
        self.run("ffmpeg", &format!("-ss {seconds}"), pixel)?.try_into().ok().context("there is no picture")
    }

    /// The same of the last picture, which a busy machine may have taken seconds before the end.
    pub fn last_colour(&self) -> Result<[u8; 3]> {
        let pixels = self.run(
            "ffmpeg",
            "",
            "-an -fps_mode passthrough -enc_time_base 1:1000 -vf format=rgb24,crop=1:1:iw/2:ih*0.6 -f rawvideo -",
        )?;
        pixels.last_chunk().copied().context("there is no picture")
    }

    /// The loudest sample, from 0 to 128.
    pub fn peak(&self) -> Result<u8> {
        let samples = self.run("ffmpeg", "", "-vn -af aresample=async=1 -ac 1 -f u8 -")?;
        samples.iter().map(|sample| sample.abs_diff(128)).max().context("there is no sound")
    }

    fn run(&self, name: &str, before: &str, after: &str) -> Result<Vec<u8>> {
        let program = locate::on_path(name).or_else(|| locate::in_cache("ffmpeg", name));
        let mut command = Command::new(program.context("FFmpeg is missing. `cargo xtask test` installs it")?);
        command.args(["-v", "error"]).args(before.split_whitespace()).arg("-i").arg(self.file.path());
        let output = command.args(after.split_whitespace()).output()?;
        ensure!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(output.stdout)
    }
}
