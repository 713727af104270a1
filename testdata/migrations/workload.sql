-- Each pause lets the connector read the table's definition before it changes.

CREATE TABLE shifted (id int PRIMARY KEY DEFERRABLE, v text);
ALTER TABLE shifted REPLICA IDENTITY FULL;
INSERT INTO shifted VALUES (1, 'a'), (2, 'b'), (3, 'c');
UPDATE shifted SET id = id + 1;
UPDATE shifted SET id = 5 - id WHERE id < 4;
-- Here each key is left by the row that came to it.
DO $$ BEGIN
  UPDATE shifted SET id = 9 WHERE id = 4;
  UPDATE shifted SET v = 'd' WHERE id = 9;
  UPDATE shifted SET id = 8 WHERE id = 9;
  DELETE FROM shifted WHERE id = 8;
END $$;

CREATE TABLE replaced (id int PRIMARY KEY, price int, note text, cents int);
INSERT INTO replaced VALUES (1, 2, 'old', 200);
SELECT pg_sleep(0.3);
ALTER TABLE replaced DROP price;
ALTER TABLE replaced RENAME cents TO price;
INSERT INTO replaced VALUES (2, 'new', 300);

CREATE TABLE added_array (id int PRIMARY KEY);
CREATE TABLE added_numeric (id int PRIMARY KEY);
CREATE TABLE added_bytea (id int PRIMARY KEY);
INSERT INTO added_array VALUES (1);
INSERT INTO added_numeric VALUES (1);
INSERT INTO added_bytea VALUES (1);
SELECT pg_sleep(0.3);
ALTER TABLE added_array ADD c text[] DEFAULT '{}';
ALTER TABLE added_numeric ADD c numeric DEFAULT 0;
ALTER TABLE added_bytea ADD c bytea DEFAULT '';
INSERT INTO added_array VALUES (2);
INSERT INTO added_numeric VALUES (2);
INSERT INTO added_bytea VALUES (2);
