//! Chooses the largest of the forms in which a page offers a picture or a video.

use protocol::resources::MediaItem;
use url::Url;

/// Each address in a `srcset`, with its width, or its density as a thousand times that. An address may hold commas.
fn candidates(set: &str) -> Vec<(&str, f64)> {
    let (mut found, mut rest) = (Vec::new(), set);
    loop {
        rest = rest.trim_start_matches(|it: char| it == ',' || it.is_whitespace());
        let (address, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        if address.is_empty() {
            return found;
        }
        let size;
        (size, rest) = if address.ends_with(',') { ("", after) } else { after.split_once(',').unwrap_or((after, "")) };
        let size = size.trim();
        let width = size.strip_suffix('w').and_then(|width| width.parse().ok());
        let density = || size.trim_end_matches('x').parse::<f64>().unwrap_or(1.0) * 1_000.0;
        found.push((address.trim_end_matches(','), width.unwrap_or_else(density)));
    }
}

pub fn largest(medium: &MediaItem, base: &str) -> Option<Url> {
    let lines = |label: &str| label.split(|it: char| !it.is_ascii_digit()).find_map(|digits| digits.parse().ok());
    let sources = medium.sources.iter().filter_map(|(address, label)| Some((address.as_str(), lines(label)?)));
    let offered = medium.sets.iter().flat_map(|set| candidates(set)).chain(sources);
    let best = offered.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(address, _)| address);
    let any = [medium.address.as_str()].into_iter().chain(medium.sources.iter().map(|(address, _)| address.as_str()));
    let url = Url::parse(base).ok()?.join(best.into_iter().chain(any).find(|address| !address.is_empty())?).ok()?;
    matches!(url.scheme(), "http" | "https" | "blob" | "data").then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_widest_densest_or_tallest_is_chosen() {
        let picture = |set: &str| MediaItem { address: "shown".into(), sets: vec![set.into()], ..MediaItem::default() };
        let sources = [("sd", " 480"), ("hd", "HD 1080p"), ("other", "")].map(|(a, b)| (a.into(), b.into())).into();
        for (medium, path) in [
            (picture("s 320w,/w_2000,q_80/l 2000w, m 640w"), "/w_2000,q_80/l"),
            (picture("one, two 2x,half 1.5x"), "/two"),
            (picture(" , "), "/shown"),
            (MediaItem { sources, ..MediaItem::default() }, "/hd"),
        ] {
            assert_eq!(largest(&medium, "https://a.test/post").unwrap().path(), path);
        }
        assert_eq!(
            largest(&MediaItem { address: "javascript:go()".into(), ..MediaItem::default() }, "https://a.test"),
            None
        );
    }
}
