-- an ASOF join
select count(*), sum(quantity * price) from trades t asof join quotes q on t.symbol = q.symbol and t.ts >= q.ts

-- a range join
select country, count(*) from visits join networks on address between first_address and last_address group by country order by country

-- days in each row's own time zone
select (ts at time zone "zone")::date as day, count(*) from visits group by day order by day
