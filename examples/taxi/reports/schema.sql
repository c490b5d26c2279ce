CREATE TABLE trips ( -- rows=10000
  pickup_datetime    TIMESTAMP NOT NULL,
  dropoff_datetime   TIMESTAMP NOT NULL,
  pickup_location_id BIGINT NOT NULL, -- min=1 max=265
  fare_amount        DOUBLE NOT NULL,
  tip_amount         DOUBLE
);

-- A writer that leaves text unmarked makes zip a BLOB. Declared as VARCHAR, it is read as text.
CREATE TABLE zips ( -- rows=33000
  zip    VARCHAR NOT NULL,
  income INTEGER
);
