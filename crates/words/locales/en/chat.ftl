## Everywhere

product = Outrigger
dismiss = Dismiss
copy = Copy
copy-done = Copied
copy-failed = The browser did not allow copying
panel-crashed = The panel ran into a fault. Close it and open it again; your conversation is kept.
background-crashed = Outrigger ran into a fault and restarted. Nothing stored was lost: reopen a conversation to go on with it.
port-lost = Outrigger restarted before it could confirm that. If it did not take effect, try again.
run-lost-tab = A run was stopped because its tab was closed. To go on, open the page and send the task again.
port-unreachable = Reconnecting to Outrigger. If this lasts, reload the extension.
port-mismatch = The panel does not understand the rest of the extension. Close it and open it again. ({ $reason })
tab-lost = This panel’s tab cannot be found. Open the panel from the toolbar. ({ $reason })

## Figures

between-items = {", "}
between-sentences = {" "}
decimal-mark = .
dollars = ${ $amount }
milliseconds = { $count } ms
seconds = { $count } s
minutes = { $minutes } min { $seconds } s
kilobytes = { $count } kB
megabytes = { $count } MB

## An empty conversation

ideas = What can I do for you here?
ideas-unreadable = Extensions cannot read this tab. Go to any web page, and Outrigger will follow you there.
ideas-commands = Type / for commands.
idea-summary = Summarise this page
idea-table = Put the key facts in a table
idea-form = Fill in this form with…
idea-search = Search this site for…

## The conversation

conversation = Conversation
new-conversation = New conversation
show-earlier = Show earlier messages
to-end = Go to the latest message
you-said = You:
reasoning = Reasoning
sent = What was sent
api-allowed = Direct requests are allowed in this conversation
working = Working
review = Planner’s review
review-done = The planner confirms the result
review-observation = Observation
review-obstacles = Obstacles
review-next = Next steps
tier-switch = Switch to the { $tier } tier
tier-switched = Switched to { $tier }
end-finished = Finished
end-unsuccessful = The task was not completed
end-failed = Something went wrong
end-stopped = Stopped
end-step-limit = Step limit reached
end-interrupted = The run was interrupted
paused = Paused: the page is yours
paused-text = Do what you need to. Outrigger looks at the page again when you resume.
paused-cap = Spending cap reached
paused-cap-text = Continue to let this run spend another { $cap }.
paused-cap-lifted = There is no cap any more, so the run can go on.
resume = Resume
continue = Continue
retry = Retry
open-settings = Open settings

## The message box

message = Message
message-ask = Ask about this page
message-act = Say what to do on this page
message-dev = Ask why this page misbehaves
message-steer = Type to steer the run
message-answer = Answer the question above
mode = Mode
mode-ask = Ask
mode-ask-hint = Reads, and changes nothing
mode-act = Act
mode-act-hint = Clicks and types, once you allow it
mode-dev = Dev
mode-dev-hint = Acts, and inspects how the page is built
mode-during-run = A run keeps its mode. Stop it first, or wait for it to end.
model-first = Choose a model first. Your message is kept.
send = Send
stop = Stop (Esc)
pause = Pause and take over
pausing = Pausing after this step

## Cards

approval-read = Let Outrigger read { $sites }?
approval-read-allows = It will see that site as you do, signed in, and send what it reads to your model.
approval-navigate = Let Outrigger open { $sites }?
approval-navigate-allows = It will load and read that site as you, signed in.
approval-act = Let Outrigger act on { $sites }?
approval-act-allows = It will be able to click, type and save changes there as you. It still asks before anything that cannot be undone.
approval-operate-allows = It will also be able to click and type there as you.
approval-change = Save this change on { $sites }?
approval-change-allows = This may change what the site has stored.
approval-pay = Pay or order on { $sites }?
approval-delete = Delete this on { $sites }?
approval-send = Send this on { $sites }?
approval-publish = Change what is published on { $sites }?
approval-merge = Merge this on { $sites }?
approval-invite = Invite someone on { $sites }?
approval-block = Block someone on { $sites }?
approval-credentials = Change sign-in or recovery details on { $sites }?
approval-permissions = Change who may do what on { $sites }?
approval-held = The page is waiting to send a request.
approval-held-after = The page is waiting to send a request, after: { $step }
approval-deletes = Deletes
approval-request = Details of the request
approval-all-changes = Allow all changes here for this task
approval-with-changes = Allow, with this site’s changes for this task
approval-ask-before-changes = Allow, but ask before changes
request-denied = The request that you did not allow never reached { $site }. The page may show it as done, or try again. Outrigger blocks it until you reload or leave the page. A site that works offline may send it after that.
request-after-run = After the task ended, { $site } tried to save something that you had not allowed. It was blocked, whatever the page shows. Reload the page to see what is stored.
cookies-declined = Declined the cookie banner on { $site }.
request-unsent = Chrome does not let Outrigger hold this page’s requests for your approval, so it blocked one. Another extension’s frame in the page can cause this. The step can be done again, and is then asked about first.
approval-fetch = Let Outrigger follow links to other sites?
approval-fetch-allows = It will fetch them as they stand on the page, without your cookies.
approval-signed-in = Load this address on { $sites } as you?
approval-signed-in-allows = The model wrote it itself. Loading an address while signed in can change things in your account.
approval-disclose = Send this text to { $sites }?
approval-disclose-allows = The model wrote it after reading { $sources }, so check that it gives nothing away.
approval-secret = Type your secret on { $sites }?
approval-upload = Upload to { $sites }?
approval-script = Run this code on { $sites }?
approval-irreversible = Go ahead on { $sites }?
approval-irreversible-allows = This may be impossible to undo.
approval-remember = Keep this for later runs?
approval-steps = The steps to allow
approval-ticked = Allow the ticked ones
approval-schedule = Run this later?
approval-keep = Allow
approval-once = Allow once
source-profile = your profile
source-memory = your memory notes
source-skills = your own skills
approval-next = Next: { $step }
approval-task = Allow for this task
approval-always = Always allow
approval-deny = Deny
decided-once = You allowed this on { $sites }
decided-task = You allowed { $sites } for this task
decided-always = You allowed { $sites } from now on
decided-deny = You denied { $sites }
question-answer = Your answer
question-other = Or type your own answer
question-send = Send answer
plan-title = Go ahead with this plan?
plan-goal = Goal
plan-steps = Steps, one to a line
plan-approve = Approve plan
plan-edit = Edit
plan-preview = Done editing
plan-reject = Reject
plan-approved = Approved plan
plan-rejected = You rejected the plan

## Progress and the meter

progress-done = { $done } of { $total } done
progress-skipped = { $count } skipped
progress-failed = { $count } failed
meter-context-share = { $percent }% context
meter-tokens = { $tokens } tokens
meter-cost-unknown = cost unknown
meter-context = Context in use
meter-context-of = { $used } of { $window }
meter-input = Input tokens
meter-cached = Read from cache
meter-cached-share = { $tokens } ({ $percent }%)
meter-output = Output tokens
meter-cost = Cost
meter-at-least = at least { $cost }
meter-unknown = unknown

## Attached files

file-screenshot = Screenshot
file-selection = Selected text
source-files = the files you attached
attach = Attach files
file-remove = Remove { $name }
file-save = Save { $name }

## Editing and favourites

edit = Edit and resend
editing = The conversation will go on from this message. The original stays in History, and nothing done on a page is undone.
editing-cancel = Send as a new message instead
favourites = Favourites
favourites-none = None yet. Press the star under one of your messages.
favourite-save = Save as a favourite
favourite-add = Save what I am writing
favourite-remove = Remove this favourite
verbose = Show full JSON

## Dictation

dictate = Dictate
dictate-finish = Recording. Finish and transcribe
dictate-waiting = Please wait
dictate-again = Transcribe the recording again
dictate-discard = Discard the recording
dictate-silence = No words were heard. Check your microphone and try again.
microphone-asking = Allow the microphone when the browser asks, so that you can dictate in the panel.
microphone-allowed = The microphone is allowed. Close this tab and press Dictate again.
microphone-denied = The microphone is blocked. Allow it from the icon in the address bar, or in your system’s privacy settings, then reload this tab.
microphone-failed = The microphone could not be used. Check that one is connected. ({ $reason })

## Files that runs save and upload, and what they hand over

ideas-file = This tab shows a file on your computer, which Outrigger cannot read from there. Attach it to your message.
ideas-file-attach = Attach the file
file-saved = In your downloads
collecting-rows = Collecting rows: { $rows } so far
collecting-pages = Collecting rows: { $rows } so far, on page { $page }
# On the card of a saved table. The reasons are one or more of the sentences below.
partial = May be incomplete. { $reasons }
partial-stated = It has { $rows } of the { $total } rows that the page counts.
partial-earlier-pages = Earlier pages were not read.
partial-more-pages = More rows follow on the site.
partial-page-not-read = Reading stopped at page { $page }.
partial-not-drawn = The page did not show some rows or columns.
partial-in-background = The page may load more rows only while its tab is in front.
partial-reordered = The site showed some rows on two pages, so others may be missing.
partial-too-long = The table is longer than can be read at once.
partial-shortened =
    { $cells ->
        [one] The page cut one cell short.
       *[other] The page cut { $cells } cells short.
    }
upload-file = File
upload-from = From
reading-part = Reading part { $part } of { $parts }
reader = Reading a part
hand-over-widget = The page wants a person to pass its { $name } check. Pass it in the tab, and the task goes on by itself.
hand-over-picture = The page wants a person to solve its picture challenge. Solve and send it in the tab, and the task goes on by itself.
hand-over-code = The page wants a one-time code. Enter it in the tab, not here, and the task goes on by itself.
hand-over-sign-in = The page wants you to sign in. Do so in the tab, and the task goes on by itself.
hand-over-prompt = { $host } wants you to sign in. Answer the browser’s prompt in the tab, not here, and the task goes on by itself.
hand-over-proxy = Your proxy wants you to sign in. Answer the browser’s prompt in the tab, not here, and the task goes on by itself.
hand-over-print = The page has opened the print dialog. Print or cancel it in the tab, and the task goes on by itself.
hand-over-window = The page needs a new window, which the browser opens only for your own click. Click “{ $control }” in the tab, and the task goes on by itself.
hand-over-window-unnamed = The page needs a new window, which the browser opens only for your own click. Click what opens it in the tab, and the task goes on by itself.
hand-over-done = Done, go on
