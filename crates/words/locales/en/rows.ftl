## A table for whose rows a workflow is run

rows-outcome = Outcome
rows-problem = Problem
rows-unread = The rows of “{ $name }” cannot be read. { $reason }
rows-column-twice = Several columns could be { $name }. Rename all but one.
rows-no-columns = No column is named after a parameter. The columns are { $columns }, and the parameters are { $parameters }.
rows-count = The file must have from 1 to { $most } rows with values.
rows-fixed = These have no column, and are the same for every row: { $parameters }.
rows-resumed = These rows were begun before, so it goes on with those that were not reached. A new conversation would start from the first.
rows-no-table = The document reader gave no table.
