-- Copies an Avro container file to Kafka, a bare datum for each record, and reads the records back.
CREATE TABLE users_file (name STRING, favorite_number INT, favorite_color STRING) WITH (
  'connector' = 'filesystem',
  'path' = '${file}',
  'format' = 'changewire',
  'changewire.format' = 'avro',
  'changewire.changelog-mode' = 'append'
);

CREATE TABLE users_topic (name STRING, favorite_number INT, favorite_color STRING) WITH (
  'connector' = 'kafka',
  'properties.bootstrap.servers' = '${servers}',
  'topic' = '${topic}',
  'scan.startup.mode' = 'earliest-offset',
  'scan.bounded.mode' = '${bounded}',
  'format' = 'changewire',
  'changewire.format' = 'avro',
  'changewire.schema' = '${schema}',
  'changewire.changelog-mode' = 'append'
);

INSERT INTO users_topic SELECT * FROM users_file;

SELECT * FROM users_topic;
