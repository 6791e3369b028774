## A request to a model that failed

model-said = { $text } It said: { $said }
model-bad-settings = The model’s settings cannot be used. { $reason }
model-unreachable = Could not reach the model server at { $server }. Check that it is running, and its address in Settings.
model-silent = The model server sent nothing for { $minutes } minutes. Check that it is not stuck, or choose a smaller model.
model-cut-short = The connection was cut before the model’s reply was complete. Check the server or the network, and try again.
model-wrong-key = The model server did not accept the API key. Check the key in Settings.
model-origin-refused = The model server turns away browser extensions (HTTP 403). For Ollama, set OLLAMA_ORIGINS=chrome-extension://*,moz-extension://* and restart it. For another server, allow those origins (CORS) in its settings.
model-forbidden = The provider denied access. Check that your key and account may use this model from a browser.
model-unknown = The server has no model called “{ $model }”. Install it, or choose another in Settings.
model-wrong-address = { $server } does not answer like a model server. Check the address and the provider in Settings.
model-quota-spent = The account’s quota or credit is spent. Top it up, or choose another model in Settings.
model-rate-limited = The provider’s rate limit was reached. Wait a little, then try again.
model-server-failed = The model server failed. Try again, and look at its log or status page if this goes on.
model-rejected = The model server rejected the request. Check the model’s settings, or choose another model.
model-declined = The provider declined to answer. Reword the task, or choose another model.
model-no-tool-call = The model did not call the tool that it was asked to. Choose a model that follows instructions better.
model-refused = The model does not take { $what }. Try again without, or choose another model.
model-overflow = The request is too long for the model’s context window. Start a new conversation, or enlarge the window.
model-endless = The model’s reply did not end, and was broken off at { $megabytes } MB. The model may be repeating itself: try again, or choose another model.
retry-in = { $cause }. Trying again in { $seconds } s.
retry-rate-limited = The provider’s rate limit was reached
retry-cut-short = The reply was cut short
retry-unreachable = The model server did not answer
retry-busy = The model server is busy or failed

## What a model does without: the $what of model-refused and stepped-down

quirk-tools = native tool calls
quirk-images = images
quirk-one-image = earlier screenshots
quirk-response-format = a response format
quirk-parameter = the parameter { $name }
quirk-turns = system messages or messages out of turn
quirk-responses = the Responses API

## Settings that are refused

key-missing = { $provider } needs an API key. Paste yours here.
key-shortened = This is a shortened key, as dashboards show it. Paste the whole key, or create a new one.
key-space = The key holds a space or line break, at position { $place }. Copy it again from your provider.
key-character = The key holds a character that keys never have, at position { $place }. Copy it again from your provider.
address-missing = Enter the server’s address, such as http://localhost:8080/v1 or https://example.org/v1.
address-wrong = This is not a web address. Enter one such as http://localhost:8080/v1.
address-scheme = The address must start with http:// or https://.
address-credentials = Browsers refuse an address with a user name or password. Put the secret in the key field.
deployment-missing = Enter the name of your model deployment.
provider-unknown = There is no such provider. Choose one of: { $known }.
account-missing = Enter your account ID: the letters and digits shown in the dashboard.
window-range = Enter a window of { $least } to { $most } tokens, or leave it empty to have it detected.
prices-negative = Enter prices of zero or more, in US dollars per million tokens.
settings-newer = These settings come from a newer Outrigger. Update the extension to use them.
cap-zero = The spending cap must be more than zero. Leave it empty for no cap.
secret-twice = Another secret has this name.
secret-name-wrong = Give it a short name of letters and digits, such as bank_password.
secret-site-wrong = Give the site that it belongs to, such as https://bank.example.
model-id-twice = Two models have the id “{ $id }”.
role-unlisted = “{ $id }” is not in the list of models. Choose another.
site-wrong = “{ $typed }” is not a site. Write one such as example.org.
out-of-range = { $what } must be from { $least } to { $most }.
range-step-limit = The step limit
range-review-every = The number of steps between reviews
range-profile = The profile’s length
range-secrets = The number of secrets
range-sites = The number of sites
range-secret = A secret’s length

## During a run

no-model = No model is set up yet. Open Settings, choose a provider and a model, then retry.
not-local = Only local models may be used, and “{ $model }” at { $server } is not one. Choose another, or turn off “Local models only” in Settings.
no-vision = No model that takes images is set up. Choose one in Settings.
the-model = the model
reply-cut-off = The reply reached the model’s length limit. If that recurs, raise its context in Settings.
price-unknown = This spending is an estimate, as a model’s price or usage is unknown. An unknown price counts as ${ $input } a million tokens in and ${ $output } out. You can enter the real prices in Settings.
stepped-down = Outrigger now does without { $what }, which { $model } refused.
tier-needed = This model is not shown every tool. The { $tier } tier has more, which may help.
tier-needed-for = The model wanted { $tool }, which comes with the { $tier } tier.
tier-lowered = The model’s window has room for the { $tier } tier’s tools only.
not-confirmed =
    The task could not be confirmed as done.

    { $review }

    The navigator said: { $claim }
planner-failed = The planner could not check this run. { $reason }
planner-unreadable = Its replies were not the JSON asked for. Choose a stronger model.
tab-closed = The tab was closed. Open the page again and send the task from there.
page-unreadable = The browser does not let extensions read { $url }. Go to an ordinary web page first.
link-local = { $url } leads to a link-local address, where cloud machines keep their credentials. Outrigger does not read it.
unusable-replies = The model’s last { $count } replies were empty, were cut off or had broken tool calls. Retry, or choose a stronger model or a larger context in Settings.
looping = The model kept repeating the same steps with the same results, so the run was stopped. Give it a hint, or try a stronger model.
window-too-small = The model’s window of { $window } tokens is too small to hold the tools and a page. Give it at least 4,096 on its server and in Settings.
too-long = Your message and the task’s notes do not fit the model’s window of { $window } tokens. Send a shorter message, or choose a larger context in Settings.
compacted = The model’s window was full, so earlier steps were summarised. The task and its notes are kept.
recovered = The browser restarted the extension’s worker. The run goes on from where it was.
approval-ended = The standing approval for this run has ended. It asks from here on.
interrupted = The browser or the extension stopped during this run. Nothing that was begun will be repeated.
simulated-input = Chrome’s debugger is not available in this tab, so clicks and keys are simulated. A few sites ignore those, and you will have to answer the page’s dialogs yourself. Another extension’s frame in the page is the usual cause.
no-page-events = Outrigger cannot follow what pages do ({ $reason }). Reload the extension.

## Commands that are refused

port-command-wrong = The command was not understood: { $reason }.
nothing-to-continue = There is nothing to continue. Send a message first.
card-mismatch = That answer is for another kind of card.
card-closed = That card is no longer waiting for an answer.
message-empty = The message is empty. Write what you would like done.
message-too-long = The message is over 4 MB. Send a shorter one.
sent-none = No request came before that step.
conversation-tabless = That conversation’s tab was closed. Send the task again from an open tab.
conversation-busy = That conversation or this tab has a run under way. Stop it first, or go to its tab.
conversation-unknown = That conversation is not stored in this browser.
too-many-runs = { $count } runs are under way, which is the most at once. Stop one, or wait.

## Storage. $what is one of the stored-… messages.

store-unavailable = The browser’s storage failed ({ $reason }). Free some disk space, then retry. What was stored before is kept.
store-newer = { $what } was stored by a newer Outrigger and is left untouched. Update the extension to open it.
store-damaged = { $what } is damaged ({ $reason }) and is left untouched.
store-refused = a write was refused
store-missing = its contents are missing
stored-conversation = This conversation
stored-settings = The record of your settings
stored-record = The record “{ $key }”
stored-file = A file
stored-data = The extension’s data

## Files, notes and history

file-empty = “{ $name }” is empty, or is a folder.
file-too-large = “{ $name }” is over { $megabytes } MB, which is the most for one file.
file-needs-vision = The model cannot see “{ $name }”. Choose a model with vision, or a describer, in Settings, and attach it again.
file-bad-image = “{ $name }” could not be opened as an image.
file-garbled = The file did not arrive whole. Try again.
too-many-files = A message takes { $count } files at most.
note-too-long = That note is too long. Keep it to a paragraph or two, or clear the scratchpad if it is full.
nothing-to-compact = There is nothing to compact yet.
compacted-on-request = The conversation so far was summarised for the model. The task and its notes are kept.
screenshot-busy = A run is under way in this tab. Stop it or wait, then take the screenshot.
screenshot-blocked = { $site } is blocked in Settings, so no screenshot is taken of it.
screenshot-failed = The screenshot failed. Reload the page and try again. ({ $reason })
dev-needs-tier = Dev mode needs the Mid or Full tier, and this model is on Compact. Small models get lost among so many tools.
dev-needs-window = Dev mode needs the Mid or Full tier, and this model’s window has no room for those tools. Give it a larger context.
title-wrong = Give it a name of 1 to { $most } characters.
edit-no-task = Only a message that began a task can be edited.
range-favourites = The number of favourites
range-favourite = A favourite’s length

## Importing, signing in and dictating

import-wrong = This is not a file of Outrigger’s settings ({ $reason }). Nothing was changed.
import-not-text = it is not text
import-no-models = it has no list of models
sign-in-declined = The sign-in was not completed. Try again, or choose another way.
sign-in-failed = The sign-in did not work. Try again, or choose another way. ({ $reason })
transcriber-model-missing = Enter the name of the speech model, such as whisper-large-v3-turbo.
transcriber-missing = Dictation needs a transcription endpoint. Give one in Settings, under Dictation.
file-unreadable = “{ $name }” is of a kind that cannot be read, though it can be uploaded. Save it as PDF, DOCX, XLSX, PPTX, OpenDocument, CSV or text.
file-encrypted = “{ $name }” is encrypted. Open it with its password, save a copy that has none, and attach that.
file-too-much = “{ $name }” holds more than can be read. Split it, and attach the part that you need.
file-damaged = “{ $name }” is damaged or incomplete, and cannot be read. Save or download it again.
file-scanned = “{ $name }” has scanned pages that were not read. Choose a model that sees images, or a describer, and if that does not help, attach pictures of them.
search-url-wrong = Enter a SearXNG server’s address, or the address of a search with { $mark } for its words.
