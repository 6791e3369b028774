## A table for whose rows a workflow is run

rows-outcome = Outcome
rows-problem = Problem
rows-unread = The rows of “{ $name }” cannot be read. { $reason }
rows-count = The file must have from 1 to { $most } rows with values.
rows-fixed = These have no column, and are the same for every row: { $parameters }.
rows-no-table = The document reader gave no table.

## Choices that cannot be meant

rows-unknown-column = There is no column “{ $column }”. The columns are { $columns }.
rows-unknown-parameter = There is no parameter “{ $name }”. The parameters are { $parameters }.
rows-unknown-row = There is no row { $number }. The rows below the header are numbered from 1 to { $count }.
rows-unknown-mark = The decimal mark is a point or a comma, not “{ $mark }”.
rows-included-and-skipped = Row { $number } cannot be both sent and left out.

## Doubts

rows-sheets = The workbook has several sheets with rows: { $sheets }.
rows-column-twice = Several columns could be { $name }: { $columns }.
rows-column-shared = It is not clear whether the column “{ $column }” is { $name }, as it fits each of { $parameters }.
rows-no-column = No column is named after { $name }, so every row would get “{ $value }”. The columns are { $columns }.
rows-no-value = No column is named after { $name }, and it has no value. The columns are { $columns }.
rows-column-clicked = The column “{ $column }” would not be used: the workflow clicks “{ $control }” for every row.
rows-maybe-total = Row { $number } is called “{ $label }”, but its numbers do not show whether it is a total or an item.
rows-maybe-sums = Row { $number } holds the sum of the rows above it, so it may be a total.
rows-maybe-units = Row { $number } has “{ $value }” above a column of numbers, so it may hold units or names.
rows-maybe-remark = Row { $number } stands apart and says only “{ $value }”, so it may be a remark.
rows-outcome-unclear = The outcome of row { $number } is “{ $value }”, which does not say whether it was sent.
rows-sent-before = { $count ->
    [one] This workflow has sent row { $rows } before.
   *[other] This workflow has sent { $count } of these rows before: { $rows }.
}
rows-decimal-mark = In “{ $column }”, the mark in { $value } may stand for decimals or for thousands.
rows-date-order = In “{ $column }”, { $value } may have the day or the month first.

## Notes

rows-header-row = Line { $line } is taken as the header, and the lines above it are left out.
rows-from-results = This is a results file, so its outcomes say which rows are still to be sent.
rows-column-taken = The column “{ $column }” is taken for { $name }.
rows-column-over-value = The column “{ $column }” is used for { $name }, instead of the value that was given.
rows-unused = These columns are not sent: { $columns }.
rows-short-year = In “{ $column }”, years of two digits are taken to be from 1950 to 2049: { $value } is { $date }.
rows-left-out = { $count ->
    [one] Row { $rows } is left out. { $reason }
   *[other] { $count } rows are left out ({ $rows }). { $reason }
}
rows-left-out-more = { $count ->
    [one] Row { $rows } is left out for another reason.
   *[other] { $count } more rows are left out for other reasons ({ $rows }).
}

## Why a row is left out

rows-reason-hidden = Hidden in the sheet.
rows-reason-total = A total of other rows.
rows-reason-units = A row of units.
rows-reason-header = The header, repeated.
rows-reason-empty = Empty in all the columns that are sent.
rows-reason-skipped = Skipped by choice.
rows-reason-done = Done in an earlier run.
rows-reason-begun = Sent in an earlier run, and perhaps not stored in full. Check the site.
rows-no-file = The file “{ $value }” was not provided.
rows-not-number = In “{ $column }”, “{ $value }” cannot be read as a number.
rows-not-date = In “{ $column }”, “{ $value }” cannot be read as a date. Write it like 2030-12-31.
rows-not-time = In “{ $column }”, “{ $value }” cannot be read as a time of day. Write it like 18:30.
rows-not-toggle = In “{ $column }”, “{ $value }” is neither yes nor no.
rows-mixed-units = “{ $column }” has several units, and its field takes a number alone, so “{ $value }” cannot be sent.
