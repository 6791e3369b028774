//! What holds for any input. The seed is fixed, so a failure repeats.

use super::written::DIALECTS;
use super::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use protocol::model::Quirk;

fn split<'b>(bytes: &'b [u8], cuts: &[Index]) -> Vec<&'b [u8]> {
    let mut places: Vec<_> = cuts.iter().map(|cut| cut.index(bytes.len() + 1)).chain([0, bytes.len()]).collect();
    places.sort_unstable();
    places.windows(2).map(|ends| &bytes[ends[0]..ends[1]]).collect()
}

/// Pieces of calls and tags in any order, which reach much deeper than random letters do.
fn tangled_text() -> impl Strategy<Value = String> {
    let piece = (select(DIALECTS), any::<Index>(), any::<Index>()).prop_map(|(dialect, start, length)| {
        let count = dialect.chars().count();
        dialect.chars().skip(start.index(2 * count).saturating_sub(count)).take(length.index(2 * count)).collect()
    });
    let mark = select(&["<think>", "</think>", "\n", " ", "`", "```", "\"", "\\", "> ", "é世👋", "\u{3000}"][..])
        .prop_map(String::from);
    vec(prop_oneof![piece, mark], 0..8).prop_map(|pieces| pieces.concat())
}

fn any_leaf() -> impl Strategy<Value = Value> {
    select(vec![
        json!(null),
        json!(true),
        json!(-1),
        json!(u64::MAX),
        json!(0.5),
        json!(""),
        json!("世"),
        json!([]),
        json!([[]]),
        json!({}),
    ])
}

fn pointers(value: &Value, path: &str, all: &mut Vec<String>) {
    all.push(path.into());
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| pointers(field, &format!("{path}/{name}"), all))
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(place, item)| pointers(item, &format!("{path}/{place}"), all))
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_split_of_any_bytes_gives_the_same_result(
        (provider, stream) in select(&STREAMS[..]),
        damage in vec((any::<Index>(), any::<u8>()), 0..3),
        cuts in vec(any::<Index>(), 0..200),
    ) {
        let case = Case::new(provider);
        let mut bytes = case.bytes(&events_of(stream));
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        prop_assert_eq!(case.read(split(&bytes, &cuts)), case.read([bytes.as_slice()]));
    }

    #[test]
    fn noise_is_an_error((provider, _) in select(&STREAMS[..]), bytes in vec(any::<u8>(), 0..400)) {
        prop_assert!(Case::new(provider).read([bytes.as_slice()]).result.is_err());
    }

    #[test]
    fn a_reply_from_events_of_any_shape_can_be_sent_back(
        (provider, stream) in select(&STREAMS[..]),
        changes in vec((any::<Index>(), any_leaf()), 1..6),
    ) {
        let mut events = Value::from(events_of(stream));
        for (place, leaf) in changes {
            let mut all = Vec::new();
            pointers(&events, "", &mut all);
            *events.pointer_mut(place.get(&all[1..]).as_str()).unwrap() = leaf;
        }
        let mut case = Case::new(provider);
        if let Ok(Reply { text, calls, private, .. }) = case.events(events.as_array().unwrap()).result {
            case.request.messages.push(Message::Assistant { text, calls, private });
            let endpoint = case.endpoint();
            prop_assert!(codec::encode(&Prompt::new(&endpoint, &case.quirks, &case.request)).body.is_object());
        }
    }

    #[test]
    fn any_text_gives_the_same_reply_in_deltas_of_any_size(text in tangled_text(), size in 1..9_usize, no_tools: bool) {
        let case = Case { quirks: no_tools.then_some(Quirk::NoTools).into_iter().collect(), ..Case::chat() };
        let (whole, pieces) = (case.says(&text, usize::MAX), case.says(&text, size));
        prop_assert_eq!(whole.reply(), pieces.reply());
        prop_assert_eq!(&pieces.shown(), &pieces.reply().text);
    }
}
