## Schedules

schedules = Schedules
command-schedule = Run a prompt later, once or repeatedly
flag-schedule-list = Show the scheduled jobs and their results
tool-schedule_task = Schedule a task
tool-schedule_resume = Continue later
job-resumes = This conversation will go on at { $when }.
job-finished = A scheduled job has finished
job-unfinished = A scheduled job did not finish
job-finished-text = Its result is in Outrigger’s Library.

## Times

timing-once = Once, on { $date }
timing-minutes = { $count ->
        [one] Every minute
       *[other] Every { $count } minutes
    }
timing-hours = { $count ->
        [one] Every hour
       *[other] Every { $count } hours
    }
timing-days = { $count ->
        [one] Every 24 hours
       *[other] Every { $count } days
    }
timing-daily = Every day at { $time }
timing-weekly = Every { $days } at { $time }
timing-monthly = Day { $day } of each month at { $time }
job-in-minutes = { $count ->
        [one] Once, in a minute
       *[other] Once, in { $count } minutes
    }
weekday = { $day ->
        [0] Monday
        [1] Tuesday
        [2] Wednesday
        [3] Thursday
        [4] Friday
        [5] Saturday
       *[6] Sunday
    }

## The list

jobs-none = Nothing is scheduled. A job runs a prompt or a workflow in a background tab, while the browser is open.
job-new = New job
job-next = Next: { $date }
job-over = No run is left
job-paused = Paused
job-running = Running
job-waiting = Waiting for you
job-run = Run now
job-pause = Pause
job-resume = Resume
job-edit = Edit
job-delete-sure = Delete this job? Its results stay in History.
job-results = Results
job-show-tab = Go to its tab
job-starts-at = Starts at { $url }
job-continues = It continues the conversation that scheduled it.
job-by-model = The model wrote this prompt, so the addresses in it are not taken as allowed.
job-workflow-gone = A deleted workflow
job-workflow-approved = Its workflow is approved, so it runs unattended.
job-workflow-unapproved = Its steps will wait for you, until you approve its workflow.
job-offer-done = Done

## The editor

job-editing = Edit the job
job-edit-voids = A change ends any standing approval of the job.
job-cancel = Cancel
job-work = What to run
job-a-prompt = A prompt
job-prompt = Prompt
job-start = Starts at
job-mode = Mode
job-when = When
job-once = Once
job-interval = At intervals
job-weekly = Daily or weekly
job-monthly = Monthly
job-date = Date and time
job-every = Every
job-unit = Unit
job-minutes = minutes
job-hours = hours
job-whole-days = days
job-days = Days
job-day = Day of the month
job-time = Time

## The standing approval

job-offer = Let this job run unattended?
job-offer-text = It may then use these sites and type these secrets without asking. Paying, deleting, sending and anything else still wait for you.
job-sites = Sites, one to a line
job-secrets = Secrets
job-secret = { $name }, on { $site }
job-approve = Allow these
job-not-now = Not now
job-approved = { $count ->
        [0] Without asking, it may use { $sites }.
       *[other] Without asking, it may use { $sites } and type { $secrets }.
    }
job-unapproved = A step that needs your approval will wait for you.
job-allow = Let it run unattended…
job-revoke = Revoke the approval

## Refusals

job-no-prompt = Write what the job should do.
job-too-long = Use { $most } characters at most.
job-too-many = There are { $most } jobs already. Delete one first.
job-no-workflow = That workflow is no longer saved. Choose another.
job-no-parameter = The workflow has no parameter named { $name }.
job-address-wrong = Give a web address, such as https://example.org.
job-site-blocked = { $site } is blocked in Settings.
job-time-wrong = Give a time of day, such as 09:00.
job-date-wrong = Give a time that is still to come, within a year.
job-interval-wrong = Give a whole number, for an interval between a minute and a year.
job-days-wrong = Choose at least one day of the week.
job-day-wrong = Give a day from 1 to 31.
job-sites-wrong = List between 1 and { $most } sites.
job-no-secret = No secret is named { $name } any more.
job-changed = The job has changed meanwhile. Look at it again before you approve it.
job-at-cap = This job’s runs have reached the spending cap within a day, so this one waits for you.
job-gone = That job has been deleted.
job-busy = The job’s last run is still under way.
job-not-loaded = { $url } did not load. Check the connection, then run the job again.
