-- Each query must give on a server what it gives in DuckDB. A blank line ends a query.
SELECT id, n / 2 AS a, n // 2 AS b, n % 3 AS c, x // 2 AS d, x % 2 AS e, -n - -1 AS f, n / z AS g, price * n AS h,
  1 - n / nullif(z, 0) * 2 AS i, price / 3 AS j FROM t ORDER BY id

SELECT avg(n / z) AS a, avg(n / nullif(z, 0)) AS b, count(n / z) AS c, max(x / z) > 1e300 AS d, sum(n) / count(*) AS e FROM t

SELECT id, round(x) AS a, round(x, 2) AS b, round(price, 1) AS c, x::INT AS d, price::BIGINT AS e, floor(x) AS f,
  ceil(x)::INT AS g, trunc(x) AS h, sign(n) AS i, abs(x) AS j, flag::INT AS k, flag::DOUBLE AS l, round(n / 3, 1) AS m,
  ln(abs(n)) AS o, log(abs(n) + 1) AS p, log2(abs(n) + 1) AS q, sqrt(abs(x)) AS r, n ** 2 AS s, exp(z) AS u,
  greatest(n, x, 0) AS v, least(n, z) AS w, isfinite(n / z) AS y, isnan(n / z) AS aa, x::DECIMAL(10, 1) AS ab,
  TRY_CAST(code AS DOUBLE) AS ac, TRY_CAST(code AS INTEGER) AS ad, if(flag, 1, 2.5) AS ae FROM t ORDER BY id

SELECT label, N FROM T ORDER BY LABEL DESC, t.n NULLS FIRST, ID

SELECT min(label) AS a, max(label) AS b, count(*) FILTER (label < 'a') AS c, min(flag) AS d, max(lower(label)) AS e FROM t

SELECT CASE WHEN n > 0 THEN 'a' ELSE 'B' END AS side, count(*) FROM t GROUP BY 1 ORDER BY 1

SELECT id, day + 1 AS a, day - n::INT AS b, day - DATE '2024-01-01' AS c, day + INTERVAL 1 MONTH AS d,
  day - INTERVAL (n) DAY AS e, date_diff('day', day, moment) AS f, date_diff('month', day, moment) AS g,
  date_diff('week', day, moment) AS h, datediff('year', day, moment) AS i, date_diff('hour', day, moment) AS j,
  date_diff('quarter', day, moment) AS k, epoch(moment) AS l, epoch(moment - day) AS m, moment + INTERVAL '2 weeks' AS o,
  day >= '2024-02-01' AS p, (day - moment::DATE) // 7 AS q FROM t ORDER BY id

SELECT id, date_trunc('month', day) AS a, date_trunc('week', moment)::DATE AS b, date_trunc('quarter', day) AS c,
  year(day) * 100 + month(day) AS d, week(day) AS e, isodow(day) AS f, dayofweek(day) AS g, dayofyear(day) AS h,
  hour(moment) AS i, extract(dow FROM day) AS j, date_part('year', day) AS k, strftime(day, '%Y-%m (%b)') AS l,
  dayname(day) AS m, monthname(day) AS o, last_day(day) AS p, make_date(year(day), 1, 1) AS q, isoyear(day) AS r,
  day::VARCHAR AS s, extract(epoch FROM day) AS u FROM t ORDER BY id

SELECT id, upper(label) AS a, label || '!' || n AS b, concat(label, n) AS c, label LIKE 'a%' AS d, label NOT ILIKE 'É%' AS e,
  contains(label, 'pp') AS f, starts_with(label, 'B') AS g, ends_with(label, 'e') AS h, left(label, -1) AS i,
  right(label, 2) AS j, substr(label, 2, 2) AS k, length(label) AS l, strpos(label, 'a') AS m, replace(label, 'a', 'o') AS o,
  split_part(label, 'a', 2) AS p, regexp_matches(label, '^[a-z]') AS q, regexp_full_match(code, '\d+') AS r,
  lpad(code, 5, '0') AS s, md5(label) AS u, concat_ws('|', label, n, day) AS ab, trim(label) AS v, label IS DISTINCT FROM 'apple' AS w,
  label NOT IN ('apple', 'it''s \ ${java.version} %s {0}') AS y, 'it''s \ ${system:java.version} %s {0}' AS aa FROM t ORDER BY id

SELECT median(x) AS a, median(n) AS b, quantile_cont(x, 0.9) AS c, quantile_disc(n, 0.5) AS d, quantile(x, 0.25) AS e,
  median(price) AS f, median(x) FILTER (flag) AS g, stddev(x) AS h, var_pop(n) AS i, variance(x) AS j, corr(x, n) AS k,
  regr_slope(x, n) AS l, regr_r2(x, n) AS m, covar_samp(x, n) AS o, corr(x, id - id) AS p, mode(label) AS q,
  arg_max(label, x) AS r, arg_min(id, day) AS s, count_if(flag) AS u, sum(flag) AS v, bool_or(flag) AS w,
  count(DISTINCT label) FILTER (WHERE n > 0) AS y, sum(price) AS aa, avg(price) AS ab, mean(n) AS ac,
  percentile_cont(0.3) WITHIN GROUP (ORDER BY x) AS ad, count(DISTINCT (label, flag)) AS ae, regr_sxx(x, n) AS af FROM t

SELECT flag, year(day) AS y, 'all' AS k, sum(n) AS n, sum(n) / sum(sum(n)) OVER () AS share FROM t GROUP BY ALL ORDER BY ALL

SELECT label AS name, sum(x) AS total, total * 2 AS twice FROM t WHERE name NOTNULL GROUP BY name HAVING total <> 0
ORDER BY abs(total) DESC, 1 LIMIT 3 OFFSET 1

SELECT id, row_number() OVER w AS a, rank() OVER (ORDER BY n DESC) AS b, lag(x) OVER w AS c, lead(n, 2, 0) OVER w AS d,
  avg(x) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) AS e, sum(n) FILTER (flag) OVER () AS f,
  ntile(3) OVER (ORDER BY x, id) AS g, percent_rank() OVER (ORDER BY label) AS h, first_value(label) OVER w AS i
FROM t WINDOW w AS (PARTITION BY flag ORDER BY id) ORDER BY id

SELECT flag, id FROM t QUALIFY row_number() OVER (PARTITION BY flag ORDER BY x DESC) <= 2 ORDER BY x DESC LIMIT 4

SELECT DISTINCT ON (flag) flag, label FROM t ORDER BY flag, x DESC

SELECT DISTINCT label FROM t ORDER BY label

SELECT * EXCLUDE (moment) REPLACE (n + 1 AS n) FROM main.t ORDER BY flag DESC, COLUMNS(*)

SELECT flag, label, count(*) AS c FROM t GROUP BY ROLLUP (flag, label) ORDER BY ALL

WITH t AS (SELECT * FROM t WHERE n > 0), spans(a, b) AS (SELECT min(day), max(day) FROM t)
SELECT b - a AS days, (SELECT count(*) FROM t WHERE day > a) AS later FROM spans

SELECT label, count("Unit 수") AS c, sum(u."unit 수") AS s FROM t LEFT JOIN u USING (label) GROUP BY 1 ORDER BY 1

SELECT id FROM t WHERE EXISTS (FROM u WHERE u.label = t.label) AND n IN (SELECT n FROM t WHERE flag) ORDER BY 1

SELECT id FROM t ANTI JOIN u ON t.label = u.label ORDER BY 1

(SELECT 'z' AS k, NULL AS v, count(*) AS c FROM u) UNION ALL (SELECT 'y', NULL, count(*) FROM t)
UNION ALL (SELECT label, sum(x), count(*) FROM t GROUP BY 1 ORDER BY 1)

SELECT label FROM t EXCEPT SELECT label FROM u ORDER BY 1

WITH "Fact" AS (SELECT CAST(cells[1] AS DATE) AS since, CAST(cells[2] AS DOUBLE) AS bar
  FROM (SELECT unnest(from_json('[["2024-02-01", 1.25]]', '[["VARCHAR"]]')) AS cells))
SELECT x > (SELECT bar FROM fact) AS high, count(*) FILTER (day - since > 0) AS c FROM t, fact GROUP BY 1 ORDER BY 1

SELECT k, tag, count(id) AS c FROM range(3) r(k) CROSS JOIN (VALUES ('a'), ('B')) v(tag) LEFT JOIN t ON t.z = k
WHERE k IN (SELECT unnest([0, 2])) GROUP BY ALL ORDER BY ALL

SELECT count(*) AS c, max(place) AS last, count(DISTINCT hash(hash(flag, label))) AS kinds
FROM (SELECT *, row_number() OVER () AS place FROM t)

SELECT column_name, column_type FROM (DESCRIBE u)
