//! Counts tokens as the benchmarks report them.

/// The length of `text` in OpenAI's o200k encoding.
pub fn o200k(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}
