"""A document as a Word file."""

from factbound.catalogue import say
from factbound.reports.document import Document, plain
from factbound.reports.writers.docx import figures, markup, styles
from factbound.reports.writers.docx.blocks import Composer
from factbound.reports.writers.docx.markup import MAIN_PART, TEXT_HEIGHT, TEXT_WIDTH, WORD, twips
from factbound.reports.writers.docx.pages import Piece, contents, from_new_page, page_numbers
from factbound.reports.writers.outline import listed_levels
from factbound.reports.writers.package import DRAWING, OFFICE_TYPE, RELATIONSHIPS, Package
from factbound.reports.writers.text import escape, shorten
from factbound.reports.writers.theme import add_theme

_LONGEST_PROPERTY = 255
_SPARE_ON_PAGE_ONE = 50


def write(document: Document) -> bytes:
    package = Package()
    composer = Composer(package, document.lang)
    body = "".join(piece.xml for piece in _pieces(document, composer))
    locale = say(document.lang, "writers.locale")
    section = _section(_add_part(package, "footer", _footer(plain(document.title))))
    namespaces = f'xmlns:w="{WORD}" xmlns:r="{RELATIONSHIPS}" xmlns:wp="{DRAWING}/wordprocessingDrawing"'
    xml = f"<w:document {namespaces}><w:body>{body}{section}</w:body></w:document>"
    package.add(MAIN_PART, f"{OFFICE_TYPE}.wordprocessingml.document.main+xml", xml)
    package.link("", "officeDocument", MAIN_PART)
    _add_part(package, "styles", styles.styles_xml(locale))
    _add_part(package, "numbering", styles.numbering_xml(composer.numbered_lists))
    _add_part(package, "settings", _settings())
    _add_part(package, "fontTable", styles.fonts_xml())
    add_theme(package, MAIN_PART)
    figures.add_addresses(package, composer.figures)
    package.describe(_properties(document, locale))
    return package.to_bytes()


def _pieces(document: Document, composer: Composer) -> list[Piece]:
    front = composer.title(document.title, document.subtitle) + composer.summary(document.summary)
    body = composer.blocks(document.body)
    appendix = composer.blocks(document.appendix)
    appendix = from_new_page(appendix + [piece for item in document.evidence for piece in composer.evidence(item)])
    levels = listed_levels(document)
    if not levels:
        return front + (from_new_page(body) if document.summary else body) + appendix
    entries = [piece.entry for piece in body + appendix if piece.entry and piece.entry.level <= levels]
    title = say(document.lang, "writers.contents")
    # The contents' height does not depend on the numbers in it, so a first pass with none finds them.
    pages = page_numbers(_arranged(front, contents(title, levels, dict.fromkeys(entries, 0)), body) + appendix)
    return _arranged(front, contents(title, levels, {entry: pages[entry] for entry in entries}), body) + appendix


def _arranged(front: list[Piece], listing: list[Piece], body: list[Piece]) -> list[Piece]:
    """The contents close page one where they fit with room to spare, and otherwise open page two."""
    if sum(piece.height for piece in front + listing) < TEXT_HEIGHT - _SPARE_ON_PAGE_ONE:
        return front + listing + from_new_page(body)
    return front + from_new_page(listing) + body


def _add_part(package: Package, kind: str, xml: str) -> str:
    name = f"word/{kind}.xml"
    package.add(name, f"{OFFICE_TYPE}.wordprocessingml.{kind}+xml", xml)
    return package.link(MAIN_PART, kind, name)


def _section(footer: str) -> str:
    side, end = twips((markup.PAGE_WIDTH - TEXT_WIDTH) / 2), twips((markup.PAGE_HEIGHT - TEXT_HEIGHT) / 2)
    return (
        f'<w:sectPr><w:footerReference w:type="default" r:id="{footer}"/>'
        f'<w:pgSz w:w="{twips(markup.PAGE_WIDTH)}" w:h="{twips(markup.PAGE_HEIGHT)}"/>'
        f'<w:pgMar w:top="{end}" w:right="{side}" w:bottom="{end}" w:left="{side}" '
        'w:header="600" w:footer="600" w:gutter="0"/></w:sectPr>'
    )


def _footer(title: str) -> str:
    running = shorten(" ".join(title.split()), styles.STYLES["Footer"].size, TEXT_WIDTH * 0.85)
    content = markup.run(f"{running}\t") + markup.field("PAGE", 1)
    return f'<w:ftr xmlns:w="{WORD}">{markup.paragraph("Footer", content)}</w:ftr>'


def _settings() -> str:
    """Without these, Word opens the file in compatibility mode."""
    settings = "".join(
        f'<w:compatSetting w:name="{name}" w:uri="http://schemas.microsoft.com/office/word" w:val="{value}"/>'
        for name, value in {"compatibilityMode": 15, "overrideTableStyleFontSizeAndJustification": 1}.items()
    )
    return f'<w:settings xmlns:w="{WORD}"><w:compat>{settings}</w:compat></w:settings>'


def _properties(document: Document, locale: str) -> str:
    values = {"title": plain(document.title), "subject": document.subtitle, "creator": "Factbound", "language": locale}
    return "".join(f"<dc:{name}>{escape(value[:_LONGEST_PROPERTY])}</dc:{name}>" for name, value in values.items())
