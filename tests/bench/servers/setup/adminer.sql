CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT NOT NULL, town TEXT, deleted INTEGER NOT NULL DEFAULT 0);
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 12)
INSERT INTO members (name, town) SELECT 'Member ' || n, iif(n % 2, 'Oban', 'Wick') FROM numbers;
CREATE INDEX members_town ON members (town);
CREATE TABLE boats (id INTEGER PRIMARY KEY, name TEXT, length INTEGER);
INSERT INTO boats (name, length) VALUES ('Gull', 7), ('Tern', 9), ('Puffin', 5);
CREATE VIEW long_boats AS SELECT name FROM boats WHERE length > 6;
