//! Works out what a call would do to its site, as far as that can be known before it runs.

use super::Dispatcher;
use crate::requests::TakenStep;
use crate::target::CallTarget;
use gate::{Gesture, Impact, Request, Step};
use host::PageError;
use page::act;
use protocol::cards::{Consequence, ProposedCall};

/// A call as the step that it would be.
pub(super) struct Foresight {
    /// It is allowed what the user's earlier words and answers cover. A yes to `impact` is yet to be added.
    pub step: TakenStep,
    /// What the gate must allow.
    pub impact: Impact,
}

impl Dispatcher {
    pub(super) async fn foresee(
        &mut self,
        tool: &str,
        target: &CallTarget,
        call: ProposedCall,
    ) -> Result<Foresight, PageError> {
        let raised_by = self.requests.latest_step().filter(|_| target.accepts_dialog);
        let mut step = match (&target.element, &raised_by) {
            (Some(element), _) => act::preview_step(self.page(), element, &target.gesture).await?,
            (None, Some(earlier)) if target.gesture == Gesture::None => earlier.step.clone(),
            (None, earlier) => Step {
                gesture: target.gesture.clone(),
                ..earlier.as_ref().map(|it| it.step.clone()).unwrap_or_default()
            },
        };
        if let Some((text, _)) = target.typed() {
            step.type_text(text, target.replaces_text);
        }
        step.used_before = self.requests.used_controls();
        let mut taken = TakenStep::new(step, tool, call);
        taken.loads_an_address = target.destination.is_some();
        let is_only_acknowledged = target.accepts_dialog && target.gesture == Gesture::None;
        let mut impact = if is_only_acknowledged { Impact::Harmless } else { Impact::of_step(&taken.step) };
        if let Some(earlier) = raised_by.filter(|earlier| yes_covers_dialog(earlier, impact, is_only_acknowledged)) {
            taken.allowed.set(earlier.allowed.get());
            (impact, taken.foreseen) = (Impact::Harmless, earlier.foreseen.clone());
        }

        let signed_in = target.plans.iter().filter(|plan| plan.cookies);
        let addresses = signed_in.map(|plan| &plan.url).chain(&target.destination).map(|url| Request::get(url.clone()));
        let requests = target.request.clone().into_iter().chain(self.requests.unsent_by(&taken)).chain(addresses);
        let own = taken.step.request().filter(|_| !target.accepts_dialog);
        taken.foreseen.splice(0..0, own);
        for request in requests.collect::<Vec<_>>() {
            let of_request = Impact::of_request(&request, Some(&taken.step));
            if request.is_read() && self.journal.state().permissions.user_typed_url(&request.url) {
                taken.allowed.set(of_request);
                continue;
            }
            // The one that decides comes first, for the card.
            taken.foreseen.insert(if of_request > impact { 0 } else { taken.foreseen.len() }, request);
            impact = impact.max(of_request);
        }
        // A write that the model has put together itself is never taken for a mere search.
        if target.request.as_ref().is_some_and(|request| !request.is_read()) {
            impact = impact.max(Impact::Change);
        }
        Ok(Foresight { step: taken, impact })
    }
}

/// Whether the yes to a step is also a yes to the dialog that it raised. It never is to a second question, or to one
/// about something else.
fn yes_covers_dialog(earlier: &TakenStep, dialog: Impact, is_only_acknowledged: bool) -> bool {
    let is_same_matter = match (earlier.allowed.get().consequence(), dialog.consequence()) {
        (_, None) => true,
        (None, Some(_)) => false,
        (Some(allowed), Some(asked)) => allowed == asked || [allowed, asked].contains(&Consequence::Unspecified),
    };
    is_only_acknowledged || (is_same_matter && !matches!(earlier.step.gesture, Gesture::Confirm(_)))
}
