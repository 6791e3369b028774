## The Library, and workflows

library = Library
workflows = Workflows
workflows-none = None yet. After a task, send /workflow --save and a name, or open the run in History.
workflow-import = Import a file
workflow-save = Save as a workflow
replay = Replay
repairer = Repairing a step
workflow-steps =
    { $count ->
        [one] One step
       *[other] { $count } steps
    }
workflow-show-steps = Steps
workflow-optional = if needed
workflow-run = Run
workflow-run-rows = Run for each row…
workflow-approve = Run without asking
workflow-approve-hint = Lets it act on { $sites }, and take any steps listed here, with any values. Editing it turns this off.
workflow-edit = Edit as JSON
workflow-edit-save = Save changes
workflow-repair = The model repaired it
workflow-repair-keep = Save the repair
workflow-repair-drop = Discard
command-workflow = Show your workflows
flag-run = Run one by name, with any name=value; for each row, if a CSV or spreadsheet is attached
flag-save = Save the latest task under this name
flag-export = Download one as JSON
flag-import = Choose a file to import
tool-workflow = Run a workflow
    .full = Run the workflow “{ $name }”
workflow-which = No one workflow is called “{ $name }”. /workflow lists them.
workflow-gone = That workflow has been deleted.
workflow-changed = The workflow has changed meanwhile. Look it over, then approve it again.
workflows-full = The Library holds { $count } workflows at most. Delete one first.
