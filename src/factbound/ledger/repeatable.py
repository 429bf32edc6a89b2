"""Turns back SQL that could give another result when it is run again."""

import re

from sqlglot import exp

from factbound.data import Profile
from factbound.errors import FormulaError

_CHANCE_OR_CLOCK = (
    *(exp.Rand, exp.Uuid),
    *(exp.CurrentDate, exp.CurrentTime, exp.CurrentTimestamp, exp.Localtime, exp.Localtimestamp),
)
_NAMED_CHANCE_OR_CLOCK = re.compile(r"now|ago|(get_)?current_\w+|transaction_timestamp|txid_\w+|uuidv\d|reservoir_\w+")
_LARGEST_TO_REVERSE = 1_000_000
_PLACE = "factbound_place"


def check_repeatable(tree: exp.Query) -> None:
    if tree.find(*_CHANCE_OR_CLOCK) or any(map(_is_chance_or_clock, tree.find_all(exp.Anonymous))):
        raise FormulaError("A formula must give the same result each time: no clock and no random numbers.")
    if any(not sample.args.get("seed") for sample in tree.find_all(exp.TableSample)):
        raise FormulaError("A sample needs a seed. Or use ORDER BY hash(column) LIMIT n.")


def _is_chance_or_clock(call: exp.Anonymous) -> bool:
    name = call.name.lower()
    return bool(_NAMED_CHANCE_OR_CLOCK.fullmatch(name)) or (name == "age" and len(call.expressions) == 1)


def reverse_tables(tree: exp.Query, profile: Profile) -> None:
    """Has the query read its tables from the last row up. The engine's threads shuffle larger ones by themselves."""
    own = {cte.alias.casefold() for cte in tree.find_all(exp.CTE)}
    small = {table.name.casefold(): table for table in profile.tables if table.rows <= _LARGEST_TO_REVERSE}
    for source in list(tree.find_all(exp.Table)):
        if (table := small.get(source.name.casefold())) and source.name.casefold() not in own:
            rows = numbered(exp.table_(table.name, quoted=True), _PLACE).subquery("numbered")
            columns = (exp.column(column.name, quoted=True) for column in table.columns)
            read_instead(source, exp.select(*columns).from_(rows).order_by(f"{_PLACE} DESC"))


def numbered(source: exp.Expr, name: str) -> exp.Select:
    """The source's rows, each with its number."""
    return exp.select("*", f"row_number() OVER () AS {name}").from_(source)


def read_instead(source: exp.Expr, rows: exp.Select) -> None:
    """Puts a query in the place of a table or subquery, under the same name."""
    kept = {key: source.args.get(key) for key in ("alias", "joins", "pivots")}
    kept["alias"] = kept["alias"] or exp.TableAlias(this=exp.to_identifier(source.name, quoted=True))
    source.replace(exp.Subquery(this=rows, **kept))
