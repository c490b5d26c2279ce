-- name: RevenueByRegion :many
-- Revenue per region since a day.
SELECT region, count(*) AS orders, sum(amount) AS revenue
FROM orders
WHERE day >= $since AND region IN $regions AND ($coupon IS NULL OR coupon = $coupon)
GROUP BY ALL ORDER BY revenue DESC LIMIT $top;

-- name: BestCustomer :one
SELECT c.name, sum(o.amount) AS spent
FROM orders o JOIN customers c ON c.id = o.customer_id
GROUP BY c.name ORDER BY spent DESC LIMIT 1;
