//! Answers cards in the user's place.

use protocol::cards::{Card, Decision, Effect};
use protocol::ids::Origin;
use protocol::port::CardAnswer;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Approve {
    /// Deny every card
    None,
    /// Allow acting on the starting origin and its changes, and deny every other card
    Site,
    /// Accept every card
    All,
}

impl Approve {
    /// `None` when only a person can answer.
    pub fn answer(self, card: &Card, start: Option<&Origin>) -> Option<CardAnswer> {
        match card {
            Card::Approval { effects, origins, .. } => {
                let ordinary = effects.iter().all(|effect| effect.is_about_a_site() || *effect == Effect::Change);
                let at_start = !origins.is_empty() && origins.iter().all(|origin| Some(origin) == start);
                let accepted = self == Self::All || (self == Self::Site && ordinary && at_start);
                Some(CardAnswer::Approval(if accepted { Decision::Task } else { Decision::Deny }))
            }
            Card::Plan { plan } => Some(CardAnswer::Plan((self == Self::All).then(|| plan.clone()))),
            Card::Question { .. } => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::cards::Plan;

    const START: &str = "https://a.example";

    /// Whether `none`, `site` and `all` accept the card.
    fn accepted(card: &Card) -> [bool; 3] {
        [Approve::None, Approve::Site, Approve::All].map(|approve| {
            let answer = approve.answer(card, Some(&Origin(START.into())));
            matches!(answer, Some(CardAnswer::Approval(Decision::Task) | CardAnswer::Plan(Some(_))))
        })
    }

    fn acting_on(origins: &[&str]) -> Card {
        card(vec![Effect::Act], origins)
    }

    fn card(effects: Vec<Effect>, origins: &[&str]) -> Card {
        let origins = origins.iter().map(|origin| Origin((*origin).into())).collect();
        Card::Approval { effects, origins, tool: "click_ax".into(), steps: Vec::new(), sources: Vec::new() }
    }

    #[test]
    fn site_accepts_only_cards_that_stay_on_the_starting_origin() {
        assert_eq!(accepted(&acting_on(&[START])), [false, true, true]);
        for elsewhere in [&["https://a.example:8443"][..], &[START, "https://b.example"], &[]] {
            assert_eq!(accepted(&acting_on(elsewhere)), [false, false, true], "{elsewhere:?}");
        }
        assert_eq!(accepted(&card(vec![Effect::Change], &[START])), [false, true, true]);
        for effect in [Effect::Irreversible, Effect::Disclose, Effect::Secret] {
            assert_eq!(accepted(&card(vec![Effect::Act, effect], &[START])), [false, false, true]);
        }
        assert_eq!(accepted(&Card::Plan { plan: Plan::default() }), [false, false, true]);
    }
}
