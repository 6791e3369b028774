INSERT INTO users (user_id, username, mail_host, language) VALUES (1, 'ann', '127.0.0.1', 'en_US');
INSERT INTO identities (user_id, standard, name, email)
VALUES (1, 1, 'Ann', 'ann@club.test'), (1, 0, 'Treasurer', 'money@club.test');
INSERT INTO contacts (user_id, name, firstname, email, words, vcard)
VALUES (1, 'Ada', 'Ada', 'ada@club.test', ' ada ada@club.test', ''), (1, 'Bob', 'Bob', 'bob@club.test', ' bob bob@club.test', '');
INSERT INTO responses (user_id, name, data) VALUES (1, 'Thanks', 'Thank you.');
