CREATE TABLE customers ( -- rows=10000
  id     INTEGER NOT NULL, -- min=0 max=9999 distinct=10000
  "name" VARCHAR NOT NULL
);

CREATE TABLE orders ( -- rows=1000000
  id          BIGINT NOT NULL,  -- min=0 max=999999 distinct=1000000
  customer_id INTEGER NOT NULL, -- min=0 max=9999 distinct=10000
  day         DATE NOT NULL,    -- min=2024-01-01 max=2024-12-31 distinct=366
  region      VARCHAR NOT NULL,
  coupon      VARCHAR,
  amount      DECIMAL(12,2) NOT NULL -- min=1.00 max=200.99 distinct=20000
);
