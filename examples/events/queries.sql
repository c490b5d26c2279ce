-- name: TotalOnDay :one
SELECT count(*) AS events, sum(amount) AS total FROM events WHERE day = $day;

-- name: EventsOnDays :many
SELECT day, amount FROM events WHERE day IN $days;
