-- name: RevenueByRegion :many
-- Revenue per region since a day.
SELECT region, count(*) AS orders, sum(amount) AS revenue
FROM orders
WHERE day >= $since AND region IN $regions AND ($coupon IS NULL OR coupon = $coupon)
GROUP BY ALL ORDER BY revenue DESC LIMIT $top;
