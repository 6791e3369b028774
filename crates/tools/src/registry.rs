//! The tools that a run has: the built-in ones, and those that were added while it ran.

use crate::built_in;
use crate::declaration::{AnyTool, Declaration};
use crate::offer::Offer;
use protocol::tools::ToolInfo;
use std::rc::Rc;

pub struct Registry {
    built_in: Vec<Rc<dyn AnyTool>>,
    added: Vec<Rc<dyn AnyTool>>,
}

impl Registry {
    pub fn built_in() -> Self {
        Self { built_in: built_in::all(), added: Vec::new() }
    }

    /// Replaces the tools that were added earlier. One with a built-in tool's name is never found.
    pub fn set_added(&mut self, tools: Vec<Rc<dyn AnyTool>>) {
        self.added = tools;
    }

    /// In the order in which models are shown them.
    pub fn all(&self) -> impl Iterator<Item = &Rc<dyn AnyTool>> {
        self.built_in.iter().chain(&self.added)
    }

    pub fn get(&self, name: &str) -> Option<Rc<dyn AnyTool>> {
        self.all().find(|tool| tool.declaration().name == name).cloned()
    }

    pub fn offered(&self, offer: Offer) -> impl Iterator<Item = &Rc<dyn AnyTool>> {
        self.all().filter(move |tool| offer.withholds(&tool.declaration()).is_none())
    }
}

/// What the panel must know of each built-in tool.
pub fn catalogue() -> Vec<ToolInfo> {
    let info = |tool: &Rc<dyn AnyTool>| {
        let Declaration { name, display, effects, .. } = tool.declaration();
        ToolInfo { name: name.to_owned(), display, effects: effects.to_vec() }
    };
    built_in::all().iter().map(info).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::Recording;

    #[test]
    fn every_schema_is_a_plain_object_that_any_provider_takes() {
        for tool in Registry::built_in().all() {
            let schema = tool.schema();
            let (name, parameters) = (schema.name, schema.parameters);
            assert_eq!(parameters["type"], "object", "{name}");
            for refused in ["$ref", "$schema", "\"null\"", "oneOf", "allOf", "\"const\""] {
                assert!(!parameters.to_string().contains(refused), "{refused} in {name}: {parameters}");
            }
        }
    }

    #[test]
    fn a_call_is_only_recorded_as_one_that_a_workflow_may_make() {
        let registry = Registry::built_in();
        for tool in registry.all() {
            if let Recording::As { tool: other, .. } = tool.declaration().recording {
                assert!(registry.get(other).unwrap().declaration().recording.rule().is_some(), "{other}");
            }
        }
    }
}
