"""Makes the mail account that pymap serves from the working directory."""

import mailbox
import os

from pysasl.hashing import BuiltinHash

# Roundcube signs in at each request, so the hash is a cheap one.
files = {
    "pymap-etc-passwd": "ann:x::::ann:\n",
    "pymap-etc-shadow": f"ann:{BuiltinHash(rounds=1).hash(os.environ['PASSWORD'])}:::::::\n",
}
inbox = mailbox.Maildir("ann")
folders = {name: inbox.add_folder(name) for name in ["Drafts", "Sent", "Trash", "Races"]}
files["ann/subscriptions"] = "\n".join(["INBOX", *folders]) + "\n"
for path, text in files.items():
    with open(path, "w") as file:
        file.write(text)

letters = [(inbox, subject) for subject in ["Tides", "Knots", "Moorings", "Please delete my account", "Regatta"]]
for day, (folder, subject) in enumerate([*letters, (folders["Trash"], "Old news"), (folders["Races"], "Results")], 1):
    message = mailbox.MaildirMessage(
        f"From: Ada <ada@club.test>\nTo: ann@club.test\nDate: {day} Jun 2026 12:00 +0000\n"
        f"Message-ID: <{day}@club.test>\nSubject: {subject}\n\nAll about it.\n"
    )
    message.set_subdir("cur")
    folder.add(message)
