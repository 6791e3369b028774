//! The tools' declarations, as the background lists them.

use protocol::cards::Effect;
use protocol::tools::{ToolDisplay, ToolInfo};
use protocol::workflow::Workflow;

#[derive(Clone, Debug, Default)]
pub struct ToolCatalogue(pub Vec<ToolInfo>);

impl ToolCatalogue {
    /// A tool that is not listed, such as a skill's, is shown as an ordinary step.
    pub fn display(&self, name: &str) -> ToolDisplay {
        self.find(name).map(|tool| tool.display).unwrap_or_default()
    }

    /// Whether any step of the workflow uploads a file.
    pub fn uploads(&self, workflow: &Workflow) -> bool {
        let mut tools = workflow.tool_steps().filter_map(|step| self.find(&step.tool));
        tools.any(|tool| tool.effects.contains(&Effect::Upload))
    }

    fn find(&self, name: &str) -> Option<&ToolInfo> {
        self.0.iter().find(|tool| tool.name == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::workflow::{Step, ToolStep};

    #[test]
    fn a_workflow_uploads_if_one_of_its_tools_declares_that() {
        let tool = |name: &str, effects| ToolInfo { name: name.into(), display: ToolDisplay::Step, effects };
        let tools = ToolCatalogue(vec![tool("press", vec![Effect::Act]), tool("attach", vec![Effect::Upload])]);
        let workflow = |names: [&str; 2]| Workflow {
            steps: names.map(|name| Step::Tool(ToolStep { tool: name.into(), ..ToolStep::default() })).into(),
            ..Workflow::default()
        };
        assert!(tools.uploads(&workflow(["press", "attach"])));
        assert!(!tools.uploads(&workflow(["press", "unlisted"])));
    }
}
