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
flag-run = Run one by name, with any name=value; for each row, after a preview, if a CSV or spreadsheet is attached
flag-save = Save the latest task under this name
flag-export = Download one as JSON
flag-import = Choose a file to import
tool-workflow = Run a workflow
    .full = Run the workflow “{ $name }”
workflow-which = No one workflow is called “{ $name }”. /workflow lists them.
workflow-gone = That workflow has been deleted.
workflow-changed = The workflow has changed meanwhile. Look it over, then approve it again.
workflows-full = The Library holds { $count } workflows at most. Delete one first.

## A workflow in the Library

writer = Writing a value
tool-read_table = Read a table
workflow-fresh-values = Found anew at each run
workflow-values-needed = To run it once, give a value for: { $names }. A table can give it in a column.
workflow-unsaved = Its JSON has changes that are not saved. Save or discard them first.
workflow-unsaved-elsewhere = That workflow has changes that are not saved. Save or discard them in the Library first.
workflow-edit-discard = Discard changes
workflow-repair-optional = No longer needed every time: { $step }
workflow-delete-sure = Delete this workflow?
workflow-forget-rows = Forget the rows that were sent
workflow-forget-rows-sure = Delete its record of the rows that it has sent? It would then send them again without asking.
workflow-rows-forgotten = The rows that were sent are forgotten.

## Its parameters

parameter-required = It has no default, so it must be given.
parameter-written = The model wrote or worked this out, so it is not repeated and must be given. It was “{ $example }”.
parameter-items =
    { $count ->
        [one] Recorded for one item: { $items }. Type a value to use another.
       *[other] Recorded for { $count } items: { $items }. Type a value to run a single item instead.
    }
parameter-use-model = Have the model write it each time
parameter-prompt-label = What the model is asked
parameter-prompt = Write the value for the field “{ $field }”.
parameter-prompt-example = Write the value for the field “{ $field }”. On another occasion it was: { $example }
parameter-prompt-hint = The model is sent this and the page, at every run and for every row.
parameter-prompt-empty = Say what the model should write.
parameter-add-model-step = Add that step
parameter-needed-by-job = The job needs a value for this.

## Its steps

outline-optional = { $step } (if needed)
outline-discloses = gives it a value from another site
outline-read = Read { $name } on { $site }
outline-read-near = Read { $name } on { $site }, next to { $words }
outline-read-table = Read the list { $name } from a table on { $site }: { $columns }
outline-pages =
    { $count ->
        [one] its first page
       *[other] at most { $count } pages
    }
outline-for-each = For each item of { $list }:
outline-if-text = If the page shows “{ $text }”:
outline-if-control = If the page has the control “{ $name }”:
outline-if-equal = If “{ $one }” is “{ $other }”:
outline-if-last = If this is the last item:
outline-if-not-last = Unless this is the last item:
outline-otherwise = Otherwise:
outline-sign-in = Sign in, if the site asks for that:
outline-keep = Keep the download as { $name }
outline-keep-copy = Keep the download as { $name }, and save a copy called “{ $file }”
outline-ask = Ask you for { $name }: “{ $question }”
outline-model = Have the model write { $name }: “{ $prompt }”
outline-model-page = Have the model read the page and write { $name }: “{ $prompt }”

## Its run

variable-text = { $name } is “{ $value }”
variable-list =
    { $count ->
        [one] { $name } has one item
       *[other] { $name } has { $count } items
    }
progress-partly-done = { $count } partly done
progress-unknown = { $count } unknown

## The preview of a table

preview-title = Run “{ $name }” for each row
preview-planning = Reading the table…
preview-count =
    { $count ->
        [0] No row would be sent.
        [one] One row will be sent.
       *[other] { $count } rows will be sent.
    }
preview-open-questions =
    { $count ->
        [one] Answer the question above first.
       *[other] Answer the { $count } questions above first.
    }
preview-choose = Choose…
preview-columns = Where each value comes from
preview-column = Column “{ $name }”
preview-same = The same for all rows
preview-value = { $name }, for all rows
preview-ignore = Do not send this column
preview-use = Use it for { $name }
preview-skip = Leave it out
preview-include = Send it
preview-no-repeat = Leave out what was sent
preview-repeat = Send again
preview-day-first = Day first: 31/12
preview-month-first = Month first: 12/31
preview-point = Decimals follow a point: 1,234.5
preview-comma = Decimals follow a comma: 1.234,5
preview-first-rows = The first rows, as they will be sent
preview-row = Row { $number }
preview-left-out = Rows left out: { $count }
preview-send-anyway = Send row { $number } after all
preview-more = Show more
preview-header = Wrong column names?
preview-header-row = The line that names the columns
preview-header-automatic = Automatic
preview-files = Files to upload
preview-files-hint = A row uploads the file that its cell names.
preview-choose-files = Choose files…
preview-too-many-files = A run takes { $count } files at most.
