-- The schema of the golden files that have none of their own.
CREATE TABLE orders (
  id       BIGINT PRIMARY KEY,
  day      DATE NOT NULL,
  placed   TIMESTAMP,
  region   VARCHAR NOT NULL,
  status   VARCHAR,
  coupon   VARCHAR,
  quantity INTEGER NOT NULL,
  amount   DECIMAL(12,2) NOT NULL,
  discount DECIMAL(4,2),
  weight   DOUBLE,
  receipt  BIT
);

CREATE TABLE regions ( -- rows=12
  name    VARCHAR PRIMARY KEY,
  manager VARCHAR,
  target  DECIMAL(12,2)
);

CREATE VIEW paid AS FROM orders WHERE status = 'paid';
