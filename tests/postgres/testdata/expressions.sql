-- Literals, names and precedence
SELECT 1, 'a', true, null, 1.50, 1e3, .5, 5., 0x1F, 1_000, 9223372036854775808, -9223372036854775808
SELECT 'it''s', E'a\tb\'c\\d\x41\101\u00e9', $$a'b$$, $x$a$$b$x$, 'a\b' /* a /* nested */ comment */ -- the end
SELECT 1 AS "A b", 2 AS Select, 3 Three, 4 "x""y", 5 AS É
SELECT 2 + 3 * 4, -2 ^ 2, 2 ^ 3 ^ 2, 7 / 2, -7 / 2, -7 % 3, 1 - -1, 2*-3, NOT 1 = 2 AND true, 1 < 2 = true
SELECT NOT 1 = 2 AND true, 1 = 1 IS TRUE, 'a' || 1 + 2, 5 & 3, 5 | 3, ~5, 1 << 4, 256 >> 2, 1 != 2, 1<-1
SELECT 1 +
SELECT 1 2
SELECT (1
SELECT 'a
SELECT 1x -- in other words
SELECT FROM WHERE
SELECT ""
SELECT nothing
SELECT t.a
SELECT *
-- Numbers
SELECT 2147483647 + 1
SELECT 2147483647::bigint + 1, 2147483648 - 1, 32767::smallint + 1, -2147483648
SELECT 32767::smallint + 1::smallint
SELECT 9223372036854775807 + 1 -- in other words
SELECT -(-2147483647 - 1)
SELECT -2147483648 / -1
SELECT 1 / 0
SELECT 1 % 0
SELECT 1.0 / 0
SELECT 1::float / 0
SELECT null::float / 0, 1 / 3.0, 10.0 / 4, 1.10 * 2.0, 5.5 % 2, 1 / 3::float, 0.1::real + 0.2::real, 2 * 0.5::real, 100000 / 3.00
SELECT 1.5::int, 2.5::int, 2.5::float::int, -0.5::int, '12'::int, ' 7 '::smallint, true::int, 0::boolean, 1.005::numeric(4,2), 12::numeric(5,2), 1234::numeric(4,-2)
SELECT '1.5'::int
SELECT 'x'::numeric
SELECT '99999999999'::int
SELECT 1e10::int
SELECT 1000::numeric(5,2)
SELECT 0.5::numeric(1,1), 0::numeric(2,2), 'NaN'::float, '-Infinity'::float, 'NaN'::numeric
SELECT abs(-3), abs(-1.5), ceil(1.2), ceil(-1.2::float), floor(-1.2), round(2.5), round(2.5::float), round(1.2345, 2), round(15, -1), round(7), trunc(1.99), trunc(1.999, 2), trunc(-1.9::float)
SELECT sign(-4), sign(0.0), sqrt(16), sqrt(2.0), power(2, 10), power(2.0, 3), exp(0), ln(1), log(100), log(1000.0), mod(9, 4), mod(9.5, 4), div(9, 4), gcd(12, 18), cbrt(27), pi(), degrees(pi()), cos(0)
SELECT sqrt(-1)
SELECT ln(0)
SELECT round(1.5::float, 1)
SELECT random() < 1, greatest(1, null, 2.5), least('b', 'a'), greatest(null, null), nullif(1, 1), nullif(1, 2), coalesce(null, 2, 3.5)
SELECT 1 + true
SELECT '5' + '5'
SELECT 'a'::text = 1
SELECT 1 = 'a'
SELECT true::date
SELECT 1::nosuch
-- Nulls
SELECT null = null, null IS NULL, 1 IS NOT NULL, null AND false, null OR true, NOT null, null IS TRUE, null IS NOT FALSE, null::boolean IS UNKNOWN, 1 ISNULL
SELECT 1 IS DISTINCT FROM null, null IS NOT DISTINCT FROM null, 1 IN (1, null), 2 IN (1, null), 2 NOT IN (1, null), null IN (1), 1 IN ('1', 2.5)
SELECT 2 BETWEEN 1 AND 3, 2 NOT BETWEEN 3 AND 1, 2 BETWEEN null AND 1, 1 + 1 BETWEEN 2 AND 2 AND true
SELECT (1, 2) = (1, 2), (1, null) = (2, 2), (1, null) <> (1, 2), (1, 2) < (1, 3), (1, null) < (2, 0), (1, 2) IN ((1, 2), (3, 4)), (1, null) IS NULL, (1, null) IS DISTINCT FROM (1, null)
SELECT CASE WHEN false THEN 1 END, CASE 1 + 1 WHEN 1 THEN 'a' WHEN 2 THEN 'b' ELSE 'c' END, CASE WHEN true THEN 1 ELSE 2.5 END, CASE null WHEN null THEN 1 ELSE 0 END
SELECT CASE WHEN true THEN 1 ELSE true END
SELECT CASE WHEN 1 THEN 1 END
SELECT 1 AND true
SELECT 'yes'::boolean, 'F'::boolean, 'off'::bool, true::text, 't' AND true
SELECT 'maybe'::boolean
-- Text
SELECT 'a' || 'b', 'a' || null, 1 || 'a', 'a' || 1.50, 'x' || true, 'd' || date '2024-01-02', concat('a', null, 1, true), concat_ws('-', 'a', null, 2), format('%s is 100%%', 'it')
SELECT length('héllo'), char_length(''), octet_length('é'), upper('abc'), lower('ABC'), initcap('hello wORLD-x'), reverse('abc'), repeat('ab', 3), repeat('a', -1), ascii('é'), chr(65)
SELECT substr('hello', 2), substr('hello', 0, 3), substr('hello', -5, 2), substring('héllo' FROM 2 FOR 2), substring('hello' FOR 2), substring('hello', 9), overlay('hello' PLACING 'XY' FROM 2 FOR 3)
SELECT substr('hello', 1, -1)
SELECT left('hello', 2), left('hello', -2), left('hi', -9), right('hello', 2), right('hello', -2), right('hi', 9), right('hi', -9), lpad('7', 3, '0'), rpad('ab', 5, 'xy'), lpad('hello', 2), lpad('a', 3)
SELECT trim('  a '), trim(BOTH 'x' FROM 'xax'), trim(LEADING FROM '  a '), trim(TRAILING 'xy' FROM 'axy'), ltrim('00a', '0'), btrim(E'\ta '), position('l' IN 'héllo'), strpos('a', 'b'), starts_with('abc', 'ab')
SELECT replace('aXbX', 'X', '--'), replace('ab', '', 'x'), translate('hello', 'el', 'i'), split_part('a,b,c', ',', 2), split_part('a,b,c', ',', -1), split_part('a,b', ',', 5)
SELECT 'abc' LIKE 'a%', 'abc' LIKE '_b_', 'abc' LIKE '%b', 'a%c' LIKE 'a\%c', 'abc' NOT LIKE 'A%', 'abc' ILIKE 'A%C', 'a_c' LIKE 'a!_c' ESCAPE '!', '' LIKE '%', 'aab' LIKE '%a%ab', null LIKE 'a', 'é' LIKE '_'
SELECT 'abc' ~ 'b', 'abc' ~ '^b', 'abc' ~* 'B|x', 'abc' !~ 'c$', 'ab' LIKE ANY (ARRAY['x%', 'a%'])
SELECT 1 LIKE 'a'
SELECT length(1)
SELECT 'abcdef'::varchar(3), 'a'::char(3), 'a'::char(3) = 'a  ', length('a'::char(3)), 'a'::char(3) || 'b', 12.50::text, 1e20::float::text, 2::float::text, CAST(1 AS text), 'a' < 'b', 'B' < 'a'
SELECT 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid, length(gen_random_uuid()::text)
SELECT 'nope'::uuid
-- Dates and times
SELECT date '2024-02-29', '2024-1-2'::date, '20240102'::date, '1/2/2024'::date, timestamp '2024-01-02 03:04', '2024-01-02T03:04:05.5'::timestamp, '2024-01-02'::timestamp, time '9:05 pm', timestamptz '2024-01-02 03:04:05+02'
SELECT '2024-01-02 03:04:05.6789'::timestamp(3), timestamp '2024-12-31 23:59:59.5'::timestamp(0), '10:00:00.26'::time(1)
SELECT date '2023-02-29'
SELECT 'soon'::date
SELECT '2024-01-02 25:00'::timestamp
SELECT date '2024-02-28' + 2, date '2024-03-01' - 1, date '2024-03-01' - date '2024-01-01', date '2024-01-31' + interval '1 month', timestamp '2024-01-01 10:00' - interval '90 minutes', date '2024-01-01' + time '10:00'
SELECT (timestamp '2024-03-01 10:00' - timestamp '2024-01-01 12:30')::text, (interval '1 year 2 months 3 days 04:05:06.5')::text, (interval '1.5 days' * 2)::text, (-interval '1 day 1 hour')::text, interval '2' day::text, (interval '1 hour ago')::text
SELECT age(date '2024-03-01', date '1990-05-31')::text, extract(year FROM age(timestamp '2024-03-01', timestamp '2000-03-02')), interval '1 day' > interval '23 hours', interval '1 day' = '24 hours'
SELECT date '2024-01-02' < '2024-01-03', date '2024-01-02' = timestamp '2024-01-02 00:00', timestamp '2024-01-02 10:00'::date, timestamp '2024-01-02 10:00'::time, date(timestamp '2024-01-02 10:00'), timestamp '2024-01-02 10:00:01.25'::text, timestamptz '2024-01-02 10:00+01'::text
SELECT extract(year FROM date '2024-05-06'), extract(month FROM date '2024-05-06'), extract(dow FROM date '2024-05-05'), extract(doy FROM date '2024-05-06'), extract(week FROM date '2024-05-06'), extract(quarter FROM date '2024-05-06'), extract(epoch FROM date '1970-01-02')
SELECT extract(hour FROM timestamp '2024-05-06 07:08:09.5'), extract(second FROM timestamp '2024-05-06 07:08:09.5'), extract(epoch FROM timestamp '1970-01-01 00:01'), extract(epoch FROM interval '1 day 1 second'), extract(day FROM interval '3 days'), date_part('minute', time '07:08')
SELECT extract(hour FROM date '2024-05-06') -- in other words
SELECT date_trunc('month', timestamp '2024-05-06 07:08'), date_trunc('week', date '2024-05-08'), date_trunc('hour', timestamp '2024-05-06 07:08'), date_trunc('year', date '2024-05-06')::date, make_date(2024, 2, 3), to_timestamp(86400.5)
SELECT to_char(timestamp '2024-05-06 17:08:09', 'YYYY-MM-DD HH24:MI:SS'), to_char(date '2024-05-06', 'Dy, FMDD Mon YY "at" HH12 AM'), to_char(date '2024-05-06', 'Month|FMMonth|DAY|Q')
SELECT timestamp '2024-07-01 12:00' AT TIME ZONE 'Europe/Paris', timestamptz '2024-01-01 12:00Z' AT TIME ZONE 'America/New_York', timestamp '2024-07-01 12:00' AT TIME ZONE 'UTC'
SELECT now() > '2020-01-01', current_date = now()::date, current_timestamp = now(), localtimestamp - interval '1 day' < now(), 'today'::date = current_date
SELECT date '2024-01-01' + date '2024-01-01'
-- Arrays
SELECT ARRAY[1, 2, null]::text, (ARRAY['a', 'b c'])::text, (ARRAY[5, 6])[1], (ARRAY[5, 6])[0], '{1,2}'::int[]::text, cardinality(ARRAY[1, 2]), array_length(ARRAY[1], 1), array_to_string(ARRAY[1, null, 2], '-'), (ARRAY[1] || 2)::text
SELECT 1 = ANY (ARRAY[1, 2]), 3 = ANY ('{1,2}'), 3 > ALL (ARRAY[1, 2]), 3 <> ALL (ARRAY[1, null]), ARRAY[1, 2] @> ARRAY[2], 'b' = ANY ('{a,"b"}')
SELECT * FROM unnest(ARRAY['x', 'y']) AS u(v)
SELECT '{"a": {"b": [1, "x"]}}'::jsonb -> 'a' -> 'b' ->> 1, '{"a": 1}'::jsonb @> '{"a": 1}', '{"a": 1}'::jsonb ? 'a', ('{"a": 1}'::jsonb ->> 'a')::int + 1
SELECT ~1 + 2, ~2 * 3, ~1 & 3, ~1 = -2, 1.e-3::text, char 'abc'
SELECT (interval '1.5' day)::text, (interval '-1.9' hour)::text, (interval '.5' year)::text, (interval '1.5' second)::text
SELECT (date '9999-12-31' + 1)::text, (date '2024-01-01 23:59:59.9999999')::text, date_part('hour', date '2024-05-06')
SELECT to_char(timestamp '2024-05-06 07:08', 'yyyy fmmm DDD ID|TZ|')
SELECT interval '' day -- in other words
