CREATE TABLE events (
  amount BIGINT NOT NULL,
  day    DATE NOT NULL -- from folders such as day=2024-07-01
);
