-- A day of trades and quotes of 1,000 symbols, roughly in order of time. No two quotes have the same time.
create view trades as select 'S' || (hash(i * 8) % 1000) symbol, timestamp '2025-03-03' + to_microseconds(i * (86400000000 // $ROWS) + (hash(i * 8 + 1) % 1000000)::bigint) ts,
  (1 + hash(i * 8 + 2) % 500)::integer quantity from ids;
create view quotes as select 'S' || (hash(i * 8 + 3) % 1000) symbol, timestamp '2025-03-03' + to_microseconds(i * (86400000000 // $ROWS)) ts,
  ((1000 + hash(i * 8 + 4) % 9000) / 100)::decimal(9, 2) price from ids;
-- Visits in one year, from scattered addresses and a dozen time zones.
create view visits as select (hash(i * 8 + 5) % 4294967296)::bigint address, timestamptz '2025-01-01 00:00:00+00' + to_seconds((hash(i * 8 + 6) % 31536000)::bigint) ts,
  ['America/New_York', 'America/Los_Angeles', 'America/Sao_Paulo', 'Europe/London', 'Europe/Berlin', 'Africa/Cairo', 'Asia/Kolkata', 'Asia/Shanghai',
    'Asia/Tokyo', 'Australia/Sydney', 'Pacific/Auckland', 'UTC'][1 + (hash(i * 8 + 7) % 12)::integer] "zone" from ids;
-- A range of addresses for each hundred visits. They leave gaps, and do not overlap.
create view networks as select i // 100 * width first_address, i // 100 * width + width // 2 + (hash(i) % (width // 2))::bigint last_address, (hash(i + 1) % 200)::integer country
from (select i, 429496729600 // $ROWS width from ids where i % 100 = 0);
