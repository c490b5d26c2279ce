-- name: BusiestZones :many
-- The zones where most trips began on a day.
SELECT pickup_location_id AS zone, count(*) AS trips, round(avg(fare_amount), 2) AS mean_fare
FROM trips
WHERE pickup_datetime::DATE = $day::DATE
GROUP BY ALL ORDER BY trips DESC, zone LIMIT $top;

-- name: Income :one
-- A ZIP code's income, and the share of the others that have less.
SELECT income, round(percent_rank() OVER (ORDER BY income), 3) AS percentile
FROM zips WHERE income IS NOT NULL
QUALIFY zip = $zip;

-- name: HourlySummary :iter
-- Trips by the hour, from a day on.
SELECT pickup_datetime::DATE AS day, hour(pickup_datetime) AS hour, count(*) AS trips,
  median(date_diff('second', pickup_datetime, dropoff_datetime)) AS median_seconds,
  sum(tip_amount::DECIMAL(9,2)) AS tips
FROM trips
WHERE pickup_datetime::DATE >= $since::DATE
GROUP BY ALL;
