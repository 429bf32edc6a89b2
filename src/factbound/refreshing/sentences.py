"""Cuts a false sentence down to the part that the new facts bear out."""

import re
from collections.abc import Iterator

from factbound.catalogue import entries
from factbound.refreshing.reading import Reader
from factbound.reports.draft.inline import FULL_STOP, braced_spans

_END = re.compile(rf"{FULL_STOP}[\"”’)*]*(?:\s*\x01)*+\s+")


def _outline(source: str) -> str:
    """The source with all that stands in braces blanked out, and a whole sentence's condition marked as such."""
    chars = list(source)
    for start, end in braced_spans(source):
        chars[start:end] = ("\x01" if _is_guard(source[start:end]) else "\x00") * (end - start)
    return "".join(chars)


def _is_guard(braced: str) -> bool:
    return braced.startswith("{if ") and ":" not in re.sub(r'"[^"]*"|\[[^\]]*\]', "", braced)


def split_sentences(source: str) -> list[str]:
    ends = [match.end() for match in _END.finditer(_outline(source))]
    parts = (source[start:end].strip() for start, end in zip([0, *ends], [*ends, len(source)], strict=True))
    return [part for part in parts if part]


def true_rest(sentence: str, kind: str, reader: Reader, lang: str) -> str:
    """The largest part of a false sentence that holds and still cites a fact, or nothing."""
    for candidate in _candidates(sentence, kind, reader, lang):
        reading = reader.read(candidate, kind)
        if reading.cites and not reading.faults:
            return candidate
    return ""


def _candidates(sentence: str, kind: str, reader: Reader, lang: str) -> Iterator[str]:
    words = entries(lang, "refresh")
    guards = [sentence[start:end] for start, end in braced_spans(sentence) if _is_guard(sentence[start:end])]
    sentence = _without(sentence, _false_clauses(sentence, kind, reader))
    yield sentence
    bare = _without(sentence, guards)
    # Without its condition the sentence may go on claiming the same in words that the Auditor does not know.
    # So the condition is dropped only together with words that are known to need one.
    if guards and not reader.read(bare, kind).faults:
        return
    for old, new in words["contrasts"]:
        yield re.sub(old, new, bare)
    for match in reversed(list(re.finditer(words["clause_break"], _outline(bare)))):
        start = bare[: match.start()]
        for old, new in words["clause_endings"]:
            start = re.sub(old, new, start)
        if _ends_well(start, words):
            yield start + ("." if bare.rstrip("*").endswith(".") else "")


def _ends_well(clause: str, words: dict[str, list[list[str]]]) -> bool:
    """Where a language has endings for a sentence, a clause that could not be given one cannot stand alone."""
    return not words["clause_endings"] or clause.endswith(tuple(new for _, new in words["clause_endings"]))


def _false_clauses(sentence: str, kind: str, reader: Reader) -> list[str]:
    clauses = [sentence[start:end] for start, end in braced_spans(sentence)]
    worded = [clause for clause in clauses if clause.startswith("{if ") and not _is_guard(clause)]
    return [clause for clause in worded if not reader.read(clause, kind).text and _is_aside(sentence, clause)]


def _is_aside(sentence: str, clause: str) -> bool:
    """Whether the sentence reads on without it: it is set off by a comma or a bracket, or is the whole sentence."""
    before, _, after = sentence.partition(clause)
    wording = clause.partition(":")[2].lstrip()
    opens = wording.startswith((",", ";", "(", "—", "and ", "but ")) or before.rstrip().endswith((",", ";"))
    return opens and (not after.strip() or after.lstrip()[0] in ".,;")


def _without(sentence: str, parts: list[str]) -> str:
    for part in parts:
        sentence = re.sub(rf"[,;]?\s*{re.escape(part)}", "", sentence)
    return sentence
