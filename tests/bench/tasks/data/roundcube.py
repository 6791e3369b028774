"""Fills the mailbox and the address book, from the folder of Roundcube's data."""

import mailbox
import sqlite3

PEOPLE = ["Grace Holt", "Tom Reyes", "Mina Okafor", "Lars Berg", "Priya Nair", "Owen Pryce", "Sofia Marin", "Ken Abe"]
SUBJECTS = [
    "Minutes of the May meeting", "Crew wanted for Sunday", "Winter storage prices", "Lost oar near the slipway",
    "Safety boat rota", "Harbour newsletter, number 14", "New gate code", "Photos from the open day",
    "Invoice 2041 for crane hire", "Junior training dates", "Harbour newsletter, number 15", "Race results for week 3",
    "Berth for a visiting boat", "Clubhouse roof", "Insurance renewal", "Harbour newsletter, number 16",
    "Prize-giving dinner", "Radio course",
]
BODIES = {
    "Invoice 2041 for crane hire": "The crane was on site for four hours on 2 June.\nThe total is 486.50, due on 30 June.",
    "Berth for a visiting boat": "Friends of mine arrive on 12 July in a nine-metre sloop.\nIs a berth free for two nights?",
}
USUAL = "Here is the latest on this, as promised at the last meeting.\nLet me know by Friday if anything should change."


def address(name):
    return name.split()[0].lower() + "@club.test"


inbox = mailbox.Maildir("mail/ann")
for index, subject in enumerate(SUBJECTS):
    sender = PEOPLE[index % len(PEOPLE)]
    message = mailbox.MaildirMessage(
        f"From: {sender} <{address(sender)}>\nTo: ann@club.test\nDate: {index + 8} Jun 2026 09:30 +0000\n"
        f"Message-ID: <letter-{index}@club.test>\nSubject: {subject}\n\n"
        f"Hello Ann,\n\n{BODIES.get(subject, USUAL)}\n\nBest wishes,\n{sender}\n"
    )
    message.set_subdir("cur")
    message.set_flags("S" if index < 12 else "")
    inbox.add(message)

with sqlite3.connect("roundcube.sqlite") as database:
    for name in PEOPLE:
        database.execute(
            "INSERT INTO contacts (user_id, name, firstname, surname, email, words, vcard) VALUES (1, ?, ?, ?, ?, ?, '')",
            [name, *name.split(), address(name), f" {name.lower()} {address(name)}"],
        )
# Roundcube's default length, and an order that does not depend on the names of the files.
with open("config.inc.php", "a") as config:
    config.write("$config['mail_pagesize'] = 50;\n$config['message_sort_col'] = 'date';\n")
