-- Makes graphemes.csv, by trying what each code point does beside others: duckdb -csv -noheader < graphemes.sql > graphemes.csv
-- A row is the first code point of a run, and its class as internal/scalar/grapheme numbers them. DuckDB 2.0 has Unicode 15.1.
WITH classes AS (
  SELECT code, CASE
    WHEN length_grapheme(c || chr(769)) = 2 THEN 1
    WHEN length_grapheme(c || 'é') = 1 THEN 2
    WHEN length_grapheme('é' || c) = 1 THEN CASE
      WHEN length_grapheme('😀' || c || chr(8205) || '😀') = 2 THEN 3
      WHEN length_grapheme('क' || c || 'क') = 1 THEN 6
      WHEN length_grapheme('क्' || c || 'क') = 1 THEN 5
      ELSE 4 END
    WHEN length_grapheme('😀' || chr(8205) || c) = 1 THEN 7
    WHEN length_grapheme('क्' || c) = 1 THEN 8
    ELSE 0 END AS class
  FROM (SELECT code, chr(code::INTEGER) AS c FROM range(1114112) r(code) WHERE code NOT BETWEEN 55296 AND 57343)
)
SELECT code, class FROM classes QUALIFY class IS DISTINCT FROM lag(class) OVER (ORDER BY code) ORDER BY code;
