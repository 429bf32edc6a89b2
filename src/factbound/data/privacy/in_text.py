"""Queries for what is personal inside other text. Each adds the `kind` and the `part` to the rows of its `value`s."""

from factbound.data.privacy import patterns
from factbound.data.privacy.detection import passes_card_check
from factbound.data.sql import contains, literal, matches, replaced
from factbound.data.staging import Workspace

_MAX_NAME_WORDS = 4
_WORD = literal(r"\p{L}+(?:['’-]\p{Lu}\p{L}*)*")
_KOREAN_STARTS = "word[:3], word[:4]"
"""A Korean name has its title or particle written on to it."""


def contacts(texts: str) -> str:
    """Addresses and numbers. A number that continues a code such as A-123-456-7890 is not one."""
    inside = rf"(?:^|[^\w-]|\W-)({'|'.join(patterns.BY_KIND.values())})\b"
    likely = contains("value", r"@|\d{3}[-. ]\d\d|\d\d[-. ]\d\d[-. ]\d\d|(?:^|\W)\d{7}")
    parts = f"SELECT *, unnest(regexp_extract_all(value, {literal(inside)}, 1)) AS part FROM {texts} WHERE {likely}"
    kinds = " ".join(f"WHEN {contains('part', f'^(?:{p})$')} THEN '{k}'" for k, p in patterns.BY_KIND.items())
    return f"SELECT *, CASE {kinds} END AS kind FROM ({parts}) WHERE kind <> 'card' OR {passes_card_check('part')}"


def strangers(texts: str) -> str:
    """Names that no personal column need hold."""
    each = ", ".join(f"regexp_extract_all(value, {literal(name)}, 1)" for name in patterns.NAMES_IN_TEXT)
    likely = contains("value", "|".join(patterns.NAMES_IN_TEXT))
    return f"SELECT *, 'person' AS kind, unnest(flatten([{each}])) AS part FROM {texts} WHERE {likely}"


def korean_names(texts: str) -> str:
    """A bank's column of payees has people among shops. Two common names show it to be such a column."""
    alone, common = (matches("value", name) for name in (patterns.KOREAN_NAME, patterns.COMMON_KOREAN_NAME))
    return (
        f"SELECT *, 'person' AS kind, value AS part FROM {texts} WHERE {alone}"
        f" QUALIFY count_if({common}) OVER (PARTITION BY tbl, place) > 1"
    )


def known_names(work: Workspace, texts: str, people: str) -> str:
    """Whole names, each a `part` of `people`, wherever else they are written. A lone "May" is left alone."""
    surname_first = replaced("lower(part)", r"^([^ ,]+) (\S+)$", r"\2, \1")
    orders = f"unnest([lower(part), {given_first('lower(part)')}, {surname_first}])"
    names = work.table(f"SELECT {orders} AS name FROM {people} WHERE {contains('part', '^[가-힣]{3,}$| ')}")
    runs = ", ".join(f"array_to_string(words[i:i + {more}], ' ')" for more in range(1, _MAX_NAME_WORDS))
    starts = f"list_transform(words, lambda word, i: [{runs}, word || ', ' || words[i + 1], {_KOREAN_STARTS}])"
    split = f"SELECT *, regexp_extract_all(value, {_WORD}) AS words FROM {_may_name(work, texts, names)}"
    parts = f"(SELECT tbl, place, value, 'person' AS kind, unnest(flatten({starts})) AS part FROM ({split}))"
    return f"FROM {_among(parts, 'lower(part)', names)} WHERE contains(value, part)"


def _may_name(work: Workspace, texts: str, names: str) -> str:
    """The texts that hold a name's first word. Splitting at spaces is ten times faster than finding words."""
    may_be_whole = "contains(value, ' ') OR strlen(value) > length(value)"
    pieces = f"(SELECT *, unnest(string_split(value, ' ')) AS piece FROM {texts} WHERE {may_be_whole})"
    words = (
        f"SELECT piece, unnest(regexp_extract_all(piece, {_WORD})) AS word FROM (SELECT DISTINCT piece FROM {pieces})"
    )
    likely = work.table(
        f"SELECT DISTINCT piece FROM (SELECT piece, unnest([word, {_KOREAN_STARTS}]) AS start FROM ({words}))"
        f" WHERE lower(start) IN (SELECT rtrim(split_part(name, ' ', 1), ',') FROM {names})"
    )
    return f"(SELECT DISTINCT tbl, place, value FROM {_among(pieces, 'piece', likely)})"


def _among(many: str, cell: str, few: str) -> str:
    """A plain IN would become a join that gathers the many in memory: the engine cannot tell how many they are."""
    return f"(FROM {many} WHERE ({cell} IN (FROM {few}))::INTEGER = 1)"


def given_first(name: str) -> str:
    return replaced(name, "^([^,]+), ?([^,]+)$", r"\2 \1")
