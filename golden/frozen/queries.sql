-- name: Totals :one
SELECT count(*) AS sales, sum(amount) AS amount, max(name) AS last, min(day) AS first
FROM big WHERE few IN $kinds AND ($colour IS NULL OR colour = $colour);

-- name: Ranked :many
SELECT upper(s) || '/' || few AS label, rank() OVER (ORDER BY sum(ratio) DESC) AS place
FROM l LEFT JOIN big ON k = few WHERE name LIKE '%x' AND s ~ '^[a-c]$'
GROUP BY s, few ORDER BY place LIMIT $top;

-- name: Sales :iter
SELECT id, day + INTERVAL 1 MONTH AS due FROM big WHERE day >= $since AND id % 1000 = 0;
