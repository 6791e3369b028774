## What the browser shows outside the panel. Stores take a description of 132 characters at most.

manifest-description = An AI agent in your side panel. It reads and operates the pages you are signed in to, with any model, local or hosted.
manifest-open = Open Outrigger
menu-ask = Ask Outrigger about this
banner = Outrigger is working in this tab
banner-stop = Stop
waiting = Outrigger is waiting for you
waiting-text = Open the panel to answer.
crashed = Outrigger ran into a fault and restarted
crashed-text = Nothing stored was lost. Open the panel to go on.
