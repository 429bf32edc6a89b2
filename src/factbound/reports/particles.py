"""A Korean particle takes one of two forms, by the last sound of the value that code put before it."""

import re

_PAIRS = [
    *(("으로", "로"), ("이었", "였"), ("이라", "라"), ("이며", "며"), ("이나", "나"), ("이다", "다")),
    *(("이란", "란"), ("이랑", "랑"), ("이에요", "예요"), ("은", "는"), ("이", "가"), ("을", "를"), ("과", "와")),
]
_FORMS = {form: pair for pair in _PAIRS for form in pair}
# 로, 였 and 라 begin longer endings; the rest are particles only where the word ends or another particle follows.
_PARTICLE = re.compile(
    r"으로|로|이었|였|이라|라(?=[는고면서도])|[과와](?=[는의도])|(?:이?[며나다란랑]|이에요|예요|[은는이가을를과와])\b"
)
_RIEUL = 8
_SPOKEN = dict(zip("0123456789", "영일이삼사오육칠팔구", strict=True)) | {"%": "트"}
_SPOKEN_LETTERS = {"l": "엘", "r": "알", "m": "엠", "n": "엔"}


def fit_particle(value: str, following: str) -> str:
    """The text that follows a value, with its opening particle in the form that the value calls for."""
    start = len(following) - len(following.lstrip("\"'”’」"))
    match = _PARTICLE.match(following, start)
    if not match:
        return following
    closed, opened = _FORMS[match[0]]
    final = _final_consonant(value)
    form = closed if final and not (closed == "으로" and final == _RIEUL) else opened
    return following[:start] + form + following[match.end() :]


def _final_consonant(value: str) -> int:
    word = re.sub(r"\s*\([^()]*\)$|[^\w%]+$", "", value) or value or " "
    last = word[-1]
    if last.isascii() and last.isalpha():
        if re.search(r"\dk?g$", word):
            last = "램"
        elif re.search(r"\d(m?l|[kcm]m)$|%p$", word, re.IGNORECASE):
            last = "터"
        elif last.isupper():
            last = _SPOKEN_LETTERS.get(last.lower(), "이")
        else:
            last = "엘" if last == "l" else "엔" if re.search(r"(m|n|ng|ck|[aeiou][pt])$", word) else "이"
    last = _SPOKEN.get(last, last)
    return (ord(last) - ord("가")) % 28 if "가" <= last <= "힣" else 0
