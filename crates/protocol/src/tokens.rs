//! Estimates how many tokens a text takes, without a tokenizer's megabytes of vocabulary.
//!
//! The estimate errs upwards, as too low a figure overflows a model's window. It follows how tokenizers split text: a
//! common word with its space is one token, while digits, punctuation and unpronounceable strings cost far more.

/// Costs are in hundredths of a token.
const TOKEN: u64 = 100;

/// Roughly the most tokens that `text` takes. Joining two texts never gives more than the sum of their estimates.
pub fn estimate(text: &str) -> u32 {
    let mut estimator = Estimator::default();
    text.chars().for_each(|character| estimator.add(character));
    u32::try_from(estimator.tokens()).unwrap_or(u32::MAX)
}

/// The longest beginning of `text` whose [`estimate`] is within `max_tokens`.
pub fn truncate(text: &str, max_tokens: u32) -> &str {
    let mut estimator = Estimator::default();
    let excess = text.char_indices().find(|&(_, character)| {
        estimator.add(character);
        estimator.tokens() > u64::from(max_tokens)
    });
    excess.map_or(text, |(offset, _)| &text[..offset])
}

#[derive(Default)]
struct Estimator {
    cost: u64,
    bytes: u64,
    previous: char,
    /// The letters in the current word, and the consonants at its end.
    letters: u32,
    consonants: u32,
}

impl Estimator {
    fn tokens(&self) -> u64 {
        self.cost.div_ceil(TOKEN).max(self.bytes.div_ceil(4))
    }

    fn add(&mut self, character: char) {
        self.cost += if character.is_ascii_alphabetic() {
            self.letter(character)
        } else {
            (self.letters, self.consonants) = (0, 0);
            self.other(character)
        };
        self.bytes += character.len_utf8() as u64;
        self.previous = character;
    }

    fn letter(&mut self, letter: char) -> u64 {
        if letter.is_ascii_uppercase() && self.previous.is_ascii_lowercase() {
            self.letters = 0;
        }
        self.letters = self.letters.saturating_add(1);
        let vowel = matches!(letter.to_ascii_lowercase(), 'a' | 'e' | 'i' | 'o' | 'u' | 'y');
        self.consonants = if vowel { 0 } else { self.consonants.saturating_add(1) };
        match self.letters {
            1 => TOKEN,
            _ if self.consonants > 3 => 90,
            _ if letter.is_ascii_uppercase() => 60,
            _ if matches!(letter, 'j' | 'k' | 'q' | 'x' | 'z') => 70,
            _ if self.consonants == 3 => 40,
            _ if matches!(letter, 'v' | 'w') => 50,
            2..=4 => 0,
            5..=10 => 25,
            _ => 50,
        }
    }

    fn other(&self, character: char) -> u64 {
        let repeated = character == self.previous;
        match character {
            ' ' | '\t' | '\n' if repeated => 50,
            ' ' => 0,
            // Local models take digits one by one, and no tokenizer joins a space to them.
            '0'..='9' if self.previous == ' ' => 2 * TOKEN,
            // Every vocabulary has whole runs of JSON's punctuation.
            '"' | ':' | ',' | '{' | '}' | '[' | ']' if self.previous.is_ascii_punctuation() => 30,
            _ if character.is_ascii_punctuation() && self.previous.is_ascii_punctuation() => 70,
            '\0'..='\u{7f}' => TOKEN,
            // Greek, Cyrillic, Armenian, Hebrew and Arabic.
            '\u{370}'..='\u{6ff}' if character.is_lowercase() => 55,
            '\u{370}'..='\u{6ff}' => 80,
            '\u{80}'..='\u{24f}' => 120,
            // The scripts of India, of South-East Asia and of Georgia.
            '\u{900}'..='\u{e7f}' | '\u{1000}'..='\u{10ff}' | '\u{1780}'..='\u{17ff}' => TOKEN,
            // Vietnamese, general punctuation, kana and full-width forms.
            '\u{1e00}'..='\u{1eff}' | '\u{2000}'..='\u{203f}' | '\u{3000}'..='\u{30ff}' | '\u{ff00}'..='\u{ff5f}' => {
                110
            }
            // Han and Hangul.
            '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' => 140,
            // What a vocabulary lacks is spelt in bytes.
            _ => character.len_utf8() as u64 * TOKEN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncating_keeps_the_longest_beginning_that_fits() {
        let text = "[12] link \"Größe\" 世界 👋 and some ordinary words";
        for budget in 0..=estimate(text) {
            let kept = truncate(text, budget);
            assert!(estimate(kept) <= budget);
            if let Some(next) = text[kept.len()..].chars().next() {
                assert!(estimate(&format!("{kept}{next}")) > budget);
            }
        }
        assert_eq!(truncate(text, estimate(text)), text);
    }

    #[test]
    fn digits_and_han_cost_at_least_a_token_each() {
        assert!(estimate("4812 9000") >= 9);
        assert!(estimate("请输入您的电子邮件地址") >= 11);
    }
}
