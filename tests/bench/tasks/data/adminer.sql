CREATE TABLE invoices (id INTEGER PRIMARY KEY, number TEXT, member TEXT, amount INTEGER, status TEXT);
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 40)
INSERT INTO invoices (number, member, amount, status)
SELECT 'INV-' || (2000 + n), 'Member ' || (n % 12 + 1), 40 + n * 37 % 300, iif(n % 7, 'paid', 'open') FROM numbers;
