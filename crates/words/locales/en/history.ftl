## History

history = History
history-back = Back to the conversation
history-search = Search conversations
history-empty = No conversations yet. They are kept here, in this browser only.
history-none = No conversation has those words.
history-more = Show more
history-unfinished = Not finished
history-open = Open it here
history-details = Details of { $title }
history-name = Name
history-rename = Rename
history-export = Export
history-export-traces = Export steps
history-delete = Delete
history-delete-sure = Delete this conversation and its files? A run in it will be stopped.
history-delete-all = Delete all
history-delete-all-sure = Delete every conversation and its files? Runs under way will be stopped.
history-delete-now = Delete for good
history-keep = Keep
run-continued = Continued
run-tokens = { $input } in, { $output } out

## In an exported file

export-you = You
export-file = Attached: { $name }
