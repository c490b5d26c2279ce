-- flat column
SELECT os, count(*) FROM events GROUP BY ALL ORDER BY ALL;

-- field
SELECT device.os, count(*) FROM events GROUP BY ALL ORDER BY ALL;

-- unnest and group
SELECT tag, count(*) AS uses FROM events, unnest(tags) u(tag) GROUP BY tag ORDER BY uses DESC, tag LIMIT 20;

-- unnest structs
SELECT item.product, sum(item.quantity * item.price) AS revenue FROM events, unnest(items) u(item) GROUP BY ALL ORDER BY revenue DESC, 1 LIMIT 20;

-- lambda
SELECT sum(list_sum(list_transform(list_filter(items, lambda item: item.quantity > 1), lambda item: item.quantity * item.price))) FROM events;

-- three paths
SELECT payload->>'$.user.country' AS country, count(*), avg((payload->>'latency')::DOUBLE) FROM events WHERE (payload->>'event') = 'click' GROUP BY ALL ORDER BY ALL;
