"""Gives every function and operator one form, a name and its arguments, under which functions.toml lists it."""

import re
from functools import reduce

from sqlglot import exp

from factbound.data.engines.translation.functions import MACROS, SYNONYMS, unsupported

_OPERATORS = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.DPipe, exp.Like, exp.ILike, exp.Interval)
_SYNTAX = (exp.Case, exp.Cast, exp.Connector, exp.Exists)


def name_calls(tree: exp.Expr) -> exp.Expr:
    for node in reversed(list(tree.dfs())):
        if (plain := _plain(node)) is not node:
            node.replace(plain)
    return tree


def call(name: str, *arguments: exp.Expr) -> exp.Expr:
    name = SYNONYMS.get(name, name)
    if macro := MACROS.get(f"{name}/{len(arguments)}"):
        body: exp.Expr = name_calls(exp.paren(exp.maybe_parse(macro, dialect="duckdb"))).this
        for slot in list(body.find_all(exp.Placeholder)):
            slot.replace(arguments[int(slot.name) - 1].copy())
        return body
    return exp.Anonymous(this=name, expressions=list(arguments))


def _plain(node: exp.Expr) -> exp.Expr:
    match node:
        case exp.Filter():
            return _filtered(node.this, node.expression.this)
        case exp.IgnoreNulls() if node.this.name == "min":
            return node.this  # type: ignore[no-any-return]
        case exp.WithinGroup() if not (key := node.expression.expressions[0]).args.get("desc"):
            return call(node.this.name, key.this, *node.this.expressions)
        case exp.If() if node.arg_key != "ifs":
            return exp.Case(ifs=[exp.If(this=node.this, true=node.args["true"])], default=node.args.get("false"))
        case exp.Func() | exp.Binary() | exp.Interval() if _is_call(node):
            named = _named(node)
            return exp.paren(exp.not_(named)) if node.args.get("negate") else named
    return node


def _is_call(node: exp.Expr) -> bool:
    return isinstance(node, (exp.Func, *_OPERATORS)) and not isinstance(node, (exp.If, *_SYNTAX))


def _named(node: exp.Expr) -> exp.Expr:
    match node:
        case exp.Anonymous() if node.name.lower() in ("date_part", "datepart"):
            return call(_unit(node.expressions[0]), node.expressions[1])
        case exp.Anonymous():
            return call(node.name.lower(), *node.expressions)
        case exp.Extract():
            return call(_unit(node.this), node.expression)
        case exp.TimestampTrunc() | exp.DateTrunc():
            return call(f"trunc_{_unit(node.args['unit'])}", node.this)
        case exp.DateDiff():
            return call(f"diff_{_unit(node.args['unit'])}", node.this, node.expression)
        case exp.Interval() if node.unit:
            count = exp.Literal.number(node.name) if node.this.is_string else node.this
            return call(f"interval_{_unit(node.args['unit'])}", count)
        case exp.TimeToStr() if node.args["format"].is_string:
            return _formatted(node.this, node.args["format"].name)
        case exp.Concat() if not isinstance(node, exp.ConcatWs):
            texts = (call("coalesce", exp.cast(part, "TEXT"), exp.Literal.string("")) for part in node.expressions)
            return reduce(lambda left, right: call("dpipe", left, right), texts)
        case exp.Count() if node.this is None or isinstance(node.this, exp.Star):
            return call("count", exp.Literal.number(1))
        case exp.ApproxDistinct():
            return call("count", exp.Distinct(expressions=[node.this]))
        case exp.Div() if _is_never_zero(node.expression):
            return call("div_by_nonzero", node.this, node.expression)
        case exp.Pad():
            return call("lpad" if node.args["is_left"] else "rpad", *_arguments(node))
        case exp.Trim() if node.args.get("position"):
            raise unsupported("Trimming one side")
    return call(node.key, *_arguments(node))


def _arguments(node: exp.Expr) -> list[exp.Expr]:
    values = (node.args.get(key) for key in node.arg_types)
    flat = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in flat if isinstance(item, exp.Expr)]


def _unit(node: exp.Expr) -> str:
    return node.name.lower().removesuffix("s")


def _is_never_zero(node: exp.Expr) -> bool:
    if isinstance(node, exp.Anonymous) and node.name == "nullif":
        return bool(node.expressions[1] == exp.Literal.number(0))
    return node.is_number and node.to_py() != 0


def _formatted(moment: exp.Expr, pattern: str) -> exp.Expr:
    pieces = (
        call(f"strftime {piece}", moment.copy()) if piece.startswith("%") else exp.Literal.string(piece)
        for piece in re.findall(r"%-?.|[^%]+", pattern) or [""]
    )
    return reduce(lambda left, right: call("dpipe", left, right), pieces)


def _filtered(aggregate: exp.Expr, condition: exp.Expr) -> exp.Expr:
    """Spark takes no FILTER on a window, and the rows that fail the condition may as well be NULL."""
    first = aggregate.expressions[0]
    value = first.expressions[0] if isinstance(first, exp.Distinct) else first
    value.replace(exp.Case(ifs=[exp.If(this=condition, true=value.copy())]))
    return aggregate
