-- DuckDB runs this to write the Parquet files beside it, and keeps the tables to answer the tests.
SET threads = 1;

-- Ordinary values of every type, with NULLs.
CREATE TABLE t (
  id INTEGER, b BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INTEGER, i64 BIGINT,
  u8 UTINYINT, u16 USMALLINT, u32 UINTEGER, u64 UBIGINT, f FLOAT, d DOUBLE,
  m4 DECIMAL(4,1), m15 DECIMAL(15,2), m30 DECIMAL(30,5), day DATE, ts TIMESTAMP, s VARCHAR);
INSERT INTO t VALUES
  (1, true, 1, 10, 100, 1000, 1, 10, 100, 1000, 1.5, 2.5, 0.5, 12.25, 1.00005, '2020-01-31', '2020-01-31 10:11:12.5', 'apple'),
  (2, false, -7, -70, -700, -7000000000, 7, 70, 700, 7000000000, -0.1, -3.5, -2.5, -0.05, -123456789012345678901.5, '1969-12-31', '1969-12-31 23:59:59.999999', ''),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (4, true, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '2000-02-29', '2000-02-29 00:00:00', 'héllo wörld, ünïcode 日本語'),
  (5, false, 11, NULL, 7, NULL, 11, 3, NULL, 3, 100.25, NULL, 99.5, 99999.99, NULL, '2021-01-03', NULL, 'a "quoted", 50%_off'),
  (6, true, 3, 3, 3, 3, 3, 3, 3, 3, 3, 1e-7, 3, 3, 3, '1900-03-01', '1600-12-31 12:00:00', 'twelve bytes'),
  (7, NULL, 3, -3, 7, 3, NULL, 3, 3, 3, NULL, 0.125, 1.5, NULL, 0.5, NULL, '2024-12-30 05:06:07.000123', 'thirteen byte');
COPY t TO 't.parquet';

-- The extremes of each type.
CREATE TABLE edge (
  id INTEGER, i8 TINYINT, i32 INTEGER, i64 BIGINT, u8 UTINYINT, u32 UINTEGER, u64 UBIGINT, f FLOAT, d DOUBLE,
  m18 DECIMAL(18,2), m38 DECIMAL(38,0), day DATE, ts TIMESTAMP, s VARCHAR);
INSERT INTO edge VALUES
  (1, 127, 2147483647, 9223372036854775807, 255, 4294967295, 18446744073709551615, 'inf', 'inf',
   9999999999999999.99, 99999999999999999999999999999999999999, '9999-12-31', '9999-12-31 23:59:59.999999', repeat('z', 300)),
  (2, -128, -2147483648, -9223372036854775808, 0, 0, 0, '-inf', '-inf',
   -9999999999999999.99, -99999999999999999999999999999999999999, '0001-01-01', '0001-01-01', 'a' || chr(0) || 'b'),
  (3, 127, 2147483647, 9223372036854775807, 255, 4294967295, 18446744073709551615, 'nan', 'nan',
   9999999999999999.99, 99999999999999999999999999999999999999, '0044-03-15 (BC)', '0044-03-15 (BC) 12:00:00', 'a'),
  (4, -1, -1, -1, 128, 2147483648, 9223372036854775808, '-0.0', '-0.0', -0.01, -1, '1970-01-01', '1970-01-01', 'a' || chr(0)),
  (5, 1, 1, 1, 1, 1, 1, 0, 0, 0.01, 18446744073709551616, '2100-02-28', '2100-02-28 23:00:00', repeat('z', 299) || 'y'),
  (6, NULL, NULL, NULL, NULL, NULL, NULL, 3.4e38, 1.7e308, NULL, NULL, NULL, NULL, 'line' || chr(10) || 'break');
COPY edge TO 'edge.parquet';

CREATE TABLE forever AS FROM (VALUES
  (DATE 'infinity', TIMESTAMP 'infinity'), (DATE '-infinity', TIMESTAMP '-infinity'), (DATE '2020-01-01', TIMESTAMP '2020-01-01')) v(day, ts);
COPY forever TO 'forever.parquet';

CREATE TABLE nothing AS FROM t LIMIT 0;
COPY nothing TO 'nothing.parquet';

-- Several row groups, with dictionary and PLAIN pages, and keys from few to all distinct.
CREATE TABLE big AS SELECT
  i::INTEGER AS id,
  (i * 7919 % 5)::INTEGER AS few,
  CASE WHEN i % 11 > 0 THEN i * 7919 % 300 - 150 END AS some_ints,
  (i * 2654435761 % 1000003) * 1000003 - 500000000000 AS spread,
  ['red', 'green', 'a colour with a long name', NULL][1 + i * 31 % 4] AS colour,
  CASE WHEN i % 13 > 0 THEN 'customer#' || (i * 7919 % 2500) || repeat('x', i % 3 * 4) END AS name,
  (i * 104729 % 100000 / 100 - 200)::DECIMAL(12,2) AS amount,
  (i * 104729 % 977)::DECIMAL(28,3) * 1234567890 AS wide,
  CASE WHEN i >= 2048 THEN i * 37 % 1000 / 8 END AS ratio,
  i % 3 = 0 AS flag,
  DATE '2019-12-01' + (i // 20)::INTEGER AS day
FROM range(7000) r(i);
COPY big TO 'big.parquet' (ROW_GROUP_SIZE 2048);

-- The same rows in Zstd, and in encodings that the host decodes.
CREATE TABLE big_zstd AS FROM big;
COPY big_zstd TO 'big_zstd.parquet' (ROW_GROUP_SIZE 4096, COMPRESSION zstd, PARQUET_VERSION v2);

-- Join keys of several types, with duplicates, NULLs, and values on one side only.
CREATE TABLE l AS FROM (VALUES
  (1, 1, 10, 'a', 0.0::DOUBLE), (2, 1, 20, 'a long key of many bytes', '-0.0'), (3, 2, NULL, 'b', 'nan'), (4, NULL, 40, NULL, NULL),
  (5, 3, 50, 'a long key of many bytez', 1.5), (6, 7, 0, '', 2.5), (7, NULL, NULL, 'b', 1.5), (8, 0, 5, 'c', 9)) v(id, k, x, s, f);
COPY l TO 'l.parquet';
CREATE TABLE r AS FROM (VALUES
  (11, 1::BIGINT, 15, 'a', '-0.0'::DOUBLE), (12, 1, 25, 'a', 'nan'), (13, 1, NULL, 'a long key of many bytes', 1.5), (14, NULL, 40, NULL, NULL),
  (15, 3, 50, 'b', 3.5), (16, 4, 0, '', 1.5), (17, -9223372036854775808, 5, 'd', 0), (18, 2, 1, NULL, 4)) v(id, k, y, s, f);
COPY r TO 'r.parquet';
