"""The tests that a finding rests on, as SQL over all the rows. Each takes a query that gives its observations."""

from factbound.survey.screening import LEAST_DF, NEARLY_ALL

ALPHA = 0.03
"""The chance of any false claim in one report, shared among the analyses. The tests are approximate, so it is
set below the usual one in twenty."""


_T = f"coalesce(r * sqrt(greatest(df, 0) / (1 - least(r * r, {NEARLY_ALL}))), 0)"
_F = "eta / (1 - eta) * greatest(df - k + 2, 1) / greatest(k - 1, 1)"
_R_AND_T = f"SELECT coalesce(r, 0) AS r, {_T} AS t, greatest(df, 1) AS df FROM fit"


def correlation(observations: str) -> str:
    """x against y within strata s."""
    return f"""WITH obs AS ({observations}),
strata AS (SELECT count(*) AS n, covar_pop(x, y) AS xy, var_pop(x) AS xx, var_pop(y) AS yy
  FROM obs WHERE x IS NOT NULL AND y IS NOT NULL GROUP BY s),
fit AS (SELECT sum(n * xy) / nullif(sqrt(sum(n * xx) * sum(n * yy)), 0) AS r, sum(n - 1) - 1 AS df FROM strata)
{_R_AND_T}"""


def trend_in_rates(groups: str) -> str:
    """The correlation of x with a yes or no, from groups that each give their x, their number n and their rate."""
    return f"""WITH rates AS ({groups}),
centred AS (SELECT n, rate, x - sum(n * x) OVER () / sum(n) OVER () AS u FROM rates),
fit AS (SELECT sum(n * u * rate) / nullif(sqrt(sum(n * u * u) * sum(n * rate) * sum(n * (1 - rate)) / sum(n)), 0) AS r,
  sum(n) - 2 AS df FROM centred)
{_R_AND_T}"""


def contrast(cells: str, first: str = "round(abs(r), 6) DESC") -> str:
    """Each group against the rest within strata, with the analysis of variance. Gives the `first`.

    A cell is some observations of one group (name) in one stratum (s): their number n, mean y and variance yy.
    """
    return f"""WITH cells AS ({cells}),
gaps AS (SELECT name, n, y, yy, sum(n) OVER (PARTITION BY name, s) AS own, sum(n) OVER (PARTITION BY s) AS whole,
  y - sum(n * y) OVER (PARTITION BY s) / sum(n) OVER (PARTITION BY s) AS gap FROM cells WHERE n > 0),
named AS (SELECT name, sum(n) AS n, sum(n * y) AS hits, sum(n * gap) AS excess, sum(n * (1 - own / whole)) AS room,
  sum(n * (yy + gap * gap)) AS ss, sum(n / whole) AS strata FROM gaps GROUP BY 1),
fit AS (SELECT name, n, hits, sum(n) OVER () AS all_n, sum(hits) OVER () AS all_hits, count(*) OVER () AS k,
  excess / nullif(sqrt(room * sum(ss) OVER ()), 0) AS r, round(sum(n - strata) OVER ()) - 1 AS df,
  least(coalesce(sum(excess * excess / n) OVER () / nullif(sum(ss) OVER (), 0), 0), {NEARLY_ALL}) AS eta FROM named)
SELECT name, n, hits, all_n, all_hits, k, {_T} AS t, greatest(df, 1) AS df,
  {_F} AS f
FROM fit ORDER BY CASE WHEN n > 1 THEN 0 ELSE 1 END, {first} LIMIT 1"""


def variance(cells: str) -> str:
    """The analysis of variance alone, for a cell of each group."""
    return f"""WITH cells AS ({cells}),
gaps AS (SELECT n, yy, y - sum(n * y) OVER () / sum(n) OVER () AS gap FROM cells WHERE n > 0),
fit AS (SELECT count(*) AS k, sum(n) - 2 AS df,
  least(coalesce(sum(n * gap * gap) / nullif(sum(n * (yy + gap * gap)), 0), 0), {NEARLY_ALL}) AS eta FROM gaps)
SELECT k, greatest(df, 1) AS df, {_F} AS f FROM fit"""


def p_slope(test: str) -> str:
    return f"p_t({test}.t, {test}.df)"


def p_variance(test: str) -> str:
    return f"p_f({test}.f, max({test}.k - 1, 1), max({test}.df - {test}.k + 2, 1))"


def p_contrast(test: str, groups: int, *, rates: bool) -> str:
    """Allows for the choice of the group, and of the better of two tests."""
    if rates:
        p = f"max({p_slope(test)}, p_rates({test}.hits, {test}.n, {test}.all_hits, {test}.all_n))"
        return f"{test}.k * {p}" if groups > 2 else p
    return f"2 * min({test}.k * {p_slope(test)}, {p_variance(test)})" if groups > 2 else p_slope(test)


def serial(observations: str, pooled: bool = False) -> str:
    """The slope of y on x with weights w within strata s, discounted where neighbours (by `place`) move together.

    With `pooled`, the observations' `noise` and `spare` add the variation among each one's own rows to the error.
    """
    noise, spare = ("sum(noise)", "sum(spare)") if pooled else ("0", "0")
    return f"""WITH obs AS ({observations}),
centred AS (SELECT obs.*, sqrt(w) * (x - sum(w * x) OVER (PARTITION BY s) / sum(w) OVER (PARTITION BY s)) AS u,
  sqrt(w) * (y - sum(w * y) OVER (PARTITION BY s) / sum(w) OVER (PARTITION BY s)) AS v
  FROM obs WHERE x IS NOT NULL AND y IS NOT NULL),
residual AS (SELECT centred.*, v - u * sum(u * v) OVER () / nullif(sum(u * u) OVER (), 0) AS e FROM centred),
lagged AS (SELECT residual.*, u * lag(u) OVER (ORDER BY place, x, y) AS uu1,
  e * lag(e) OVER (ORDER BY place, x, y) AS ee1 FROM residual),
sums AS (SELECT count(*) AS n, count(*) - count(DISTINCT s) - 1 AS df, sum(u * v) AS uv, nullif(sum(u * u), 0) AS uu,
  nullif(greatest(sum(e * e), sum(v * v) * (1 - {NEARLY_ALL})), 0) AS ee, sum(uu1) AS uu1, sum(ee1) AS ee1,
  {noise} AS noise, {spare} AS spare FROM lagged),
echoed AS (SELECT sums.*, CASE WHEN ee1 / ee > 1.3 / sqrt(n) THEN greatest(ee1 / ee * uu1 / uu, 0) ELSE 0 END AS echo
  FROM sums),
fit AS (SELECT uv, uu, ee + noise AS ee,
  greatest(least(df, {LEAST_DF}), (df + spare) * (1 - echo) / (1 + echo), 1) AS df FROM echoed)
SELECT coalesce(uv / sqrt(uu * ee / df), 0) AS t, df FROM fit"""
