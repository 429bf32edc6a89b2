"""A document as one HTML file that asks nothing of the network."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from factbound.reports.document import Document, plain
from factbound.reports.writers import palette
from factbound.reports.writers.citations import marked_at_end
from factbound.reports.writers.html.blocks import Composer
from factbound.reports.writers.outline import listed_levels
from factbound.reports.writers.text import escape

_FOLDER = Path(__file__).parent


def write(document: Document) -> bytes:
    style, script = _style(), (_FOLDER / "evidence.js").read_text(encoding="utf-8")
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    return (
        f'<!DOCTYPE html>\n<html lang="{escape(document.lang)}"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(plain(document.title))}</title><link rel="icon" href="data:,">\n'
        f"<style>{style}</style></head>\n<body>{_body(document)}\n<script>{script}</script></body></html>\n"
    ).encode()


def _body(document: Document) -> str:
    composer = Composer(document.lang)
    summary = composer.blocks(document.summary)
    unlisted = len(composer.headings)
    body, appendix = composer.blocks(document.body), composer.blocks(document.appendix)
    evidence = "\n".join(map(composer.evidence, document.evidence))
    hint = f'<p class="note hint">{composer.word("hint")}</p>' if evidence else ""
    return (
        f"<main><header><h1>{composer.inline(marked_at_end(document.title))}</h1>"
        f"<p>{escape(document.subtitle)}</p></header>\n<section>{summary}{hint}</section>\n"
        f'{_contents(composer, listed_levels(document), unlisted)}\n<section class="page">{body}</section>\n'
        f'<section class="page appendix">{appendix}{evidence}</section></main>\n'
        f'<dialog><button type="button">{composer.word("close")}</button><div></div></dialog>'
    )


def _contents(composer: Composer, levels: int, unlisted: int) -> str:
    entries = "".join(
        f'<li class="level-{heading.level}"><a href="#{anchor}">{escape(plain(heading.text))}</a></li>'
        for anchor, heading in list(composer.headings.items())[unlisted:]
        if heading.level <= levels
    )
    return entries and f"<nav><h2>{composer.word('contents')}</h2><ul>{entries}</ul></nav>"


def _style() -> str:
    colours = "".join(f"--{name}:#{colour};" for name, colour in palette.NAMED.items())
    heat = "".join(
        f".heat-{step}{{background:#{fill};color:#{palette.text_on(fill)}}}" for step, fill in enumerate(palette.HEAT)
    )
    return f":root{{{colours}}}\n{(_FOLDER / 'report.css').read_text(encoding='utf-8')}{heat}"


def _digest(source: str) -> str:
    """What lets exactly this style or script, and no other, through the content security policy."""
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
