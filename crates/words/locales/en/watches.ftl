# Watching a page.

command-watch = Watch a value, some words or a table on this page
watch-new = Watch this page
watch-words = A number or words on the page
watch-find = Find
watch-subject = What to watch
watch-choice-value = { $text } ({ $near })
watch-choice-text = Whether the page says “{ $text }”
watch-choice-table = { $count ->
    [one] The table of one row: { $columns }
   *[other] The table of { $count } rows: { $columns }
}
watch-when = Tell me when
watch-when-changes = It changes
watch-when-below = It falls below
watch-when-above = It rises above
watch-when-appears = The words are there
watch-when-disappears = The words are gone
watch-limit = Limit
watch-columns = Tell me when these columns change
watch-then = Then run
watch-only-notify = Nothing
watch-about = Tells you when: { $when }
watch-checked = { $text } ({ $date })
watch-history = What it has found
watch-rows = { $count ->
    [one] One row
   *[other] { $count } rows
}
watch-is-shown = The page says “{ $text }”.
watch-is-absent = The page does not say “{ $text }”.
watch-is-below = { $text }, which is below { $limit }
watch-is-above = { $text }, which is above { $limit }
watch-row-added = New: { $row }
watch-row-changed = Changed: { $row }
watch-row-removed = Gone: { $row }
watch-more-rows = { $count ->
    [one] One more row differs.
   *[other] { $count } more rows differ.
}
watch-signed-out = You are signed out. Sign in, and the watch goes on.
watch-missing = What is watched is no longer on the page.
watch-several = The page now has several values in that place. Edit the watch, and choose one again.
watch-too-many-rows = The table has more than { $most } rows. Watch a filtered one.
watch-no-number = The page now says “{ $text }”, which is not one number.
watch-unreachable = The page did not load.
watch-refused = The site answered with error { $status }.
watch-moved = The page now leads to { $site }. You may be signed out.
watch-blocked = Its site is blocked in Settings.
watch-nothing = Type a number or some words as the page shows them, or select them there. Then press Find.
watch-no-page = Open the web page that you want to watch.
watch-private = A page in a private window cannot be watched.
watch-unread = The page cannot be read: { $reason }
watch-limit-wrong = Give the limit as a number.
watch-columns-wrong = Tick at least one column.
watch-trigger-wrong = That cannot happen to what is watched. Choose something else.
watch-has-secret = The page’s address, or what would be watched, holds one of your secrets. Choose something else.
