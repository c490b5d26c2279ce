-- Events as they arrive: a struct, two short lists, and a JSON document of about 200 bytes. The column os repeats a field, to compare with.
create macro u(i, s) as (hash(i * 32 + s) % 1000000007) / 1000000007.0;
create macro skew(i, s, n) as floor(n * pow(u(i, s), 2))::bigint;
create macro pick(list, i, s) as list[1 + skew(i, s, len(list))];
create view events as select i id, os, {os: os, version: skew(i, 2, 20)::int, model: 'model ' || skew(i, 3, 5000)} device,
  ['tag' || skew(i * 8 + k, 4, 1000) for k in range((hash(i) % 6)::int)] tags,
  [{product: skew(i * 8 + k, 5, 100000)::int, quantity: (1 + skew(i * 8 + k, 6, 9))::int, price: (1 + 400 * pow(u(i * 8 + k, 7), 3))::decimal(12, 2)}
    for k in range((hash(i + 1) % 5)::int)] items,
  ('{"event":"' || pick(['view', 'click', 'search', 'cart', 'purchase'], i, 8) || '","user":{"id":' || skew(i, 9, 2000000) || ',"country":"C' || skew(i, 10, 60)
    || '","returning":' || (u(i, 11) < .4) || '},"page":"https://shop.example.com/p/' || skew(i, 12, 100000) || '","experiments":[' || skew(i, 13, 90) || ',' || skew(i, 14, 900)
    || '],"referrer":null,"session":"' || md5(i::varchar)[:16] || '","latency":' || round(20 - 120 * ln(1 - u(i, 15)), 1) || '}')::json payload
from (select i, pick(['android', 'ios', 'windows', 'macos', 'linux'], i, 1) os from ids);
