## The command

command-record = Record the tab as a video, for up to { $hours } hours
flag-full-screen = A screen or a window instead
flag-transcribe = Also save what is said as text. Uses the microphone if the picture has no sound

## While it runs

recording-strip = Recordings
recording-starting = Starting to record. If the browser asks, choose what to share.
recording-cancel = Cancel
recording-live = Recording
recording-stop = Stop
recording-hint = Esc twice also stops it. At most { $hours } hours.
recording-microphone = The microphone is on.
recording-silent = Without sound.
recording-in-panel = Closing the sidebar ends it.
recording-saving = Saving the recording…
recording-transcribing = Transcribing…

## What became of it

recording-file = Recording
recording-saved = Saved in Downloads: { $name }
recording-limit-reached = It stopped at the limit of { $hours } hours.
recording-cut-short = It was cut short, as when the browser or its sidebar closes. What was recorded until then is kept.
recording-broke-off = It broke off ({ $reason }). What was recorded until then is kept.
recording-unfinalised = Its data is damaged, so it is saved as it came. Players may not show its length or seek in it.
recording-empty = It ended before the first picture, so there is nothing to save.
recording-no-sound = It has no sound, so there is no transcript.
recording-no-words = No words were heard, so there is no transcript.
recording-delete = Delete the recording

## Failures

recording-already = A recording is under way. Stop it before you start another.
recording-no-endpoint = Transcribing needs an endpoint. Give one in Settings, under Dictation.
recording-refused = Nothing was recorded, as sharing was not allowed. Send /record again and choose what to share. Your system may also have to let the browser record the screen.
recording-reopen = After a Block, Firefox asks again only once you have closed and reopened the sidebar.
recording-not-started = The recording could not start ({ $reason }).
recording-never-began = Nothing was recorded, as the recorder closed or did not answer. Send /record again.
recording-not-saved = The browser did not save { $name } ({ $reason }).
recording-download-removed = it was removed from the list of downloads
recording-not-transcribed = There is no transcript yet. { $reason }
recording-unreadable = Its sound cannot be read to the end, so the last of it is not transcribed.
recording-too-large = The endpoint refuses even a second of sound as too large.
recording-gone = That recording has been dismissed.
recording-trouble = A recording needs you
recording-trouble-text = It could not be saved or transcribed. Open Outrigger to try again.
recording-no-room = It is saved as it came, so players may not show its length or seek in it. { $reason }
recording-private = Firefox cannot record from a private window. Send /record in an ordinary one, and choose the window to share.
