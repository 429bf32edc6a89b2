"""A document as a Word file."""

from collections.abc import Callable

from factbound.catalogue import say
from factbound.reports.document import Document
from factbound.reports.writers.docx import figures, markup, styles
from factbound.reports.writers.docx.blocks import Composer
from factbound.reports.writers.docx.markup import A4, MAIN_PART, WORD, Page, twips
from factbound.reports.writers.docx.pages import NEW_PAGE, Piece, contents, page_numbers
from factbound.reports.writers.docx.restyling import Restyling
from factbound.reports.writers.docx.template import Template
from factbound.reports.writers.outline import listed_levels, running_title
from factbound.reports.writers.package import DRAWING, OFFICE_TYPE, RELATIONSHIPS, Package
from factbound.reports.writers.theme import add_theme

_SPARE_ON_PAGE_ONE = 20
_PAPER_WIDTH, _PAPER_HEIGHT = 595.3, 841.9


def write(document: Document, company_file: bytes | None = None) -> bytes:
    template = None if company_file is None else Template(company_file)
    package, page = Package(), template.page if template else A4
    composer = Composer(package, document.lang, page)
    body = "".join(piece.xml for piece in _pieces(document, composer, page))
    footer = "" if template and template.has_footer else _footer(document, page)
    renamed = _add_styles(package, say(document.lang, "writers.latin_locale"), composer.numbered_lists, template)
    body, footer = renamed(body), renamed(footer)
    section = footer and f'<w:footerReference w:type="default" r:id="{_add_part(package, "footer", footer)}"/>'
    _add_body(package, body, section + (template.section(package) if template else _set_up()))
    _add_part(package, "settings", _settings(template.switches if template else ""))
    _add_part(package, "fontTable", styles.fonts_xml())
    if not (template and template.copy_theme(package)):
        add_theme(package, MAIN_PART)
    figures.add_addresses(package, composer.figures)
    package.describe(document)
    return package.to_bytes()


def _pieces(document: Document, composer: Composer, page: Page) -> list[Piece]:
    front = composer.title(document.title, document.subtitle) + composer.summary(document.summary)
    rest = composer.blocks(document.body + document.appendix)
    rest += [piece for item in document.evidence for piece in composer.evidence(item)]
    levels = listed_levels(document)
    if not levels:
        return front + rest
    entries = [piece.entry for piece in rest if piece.entry and piece.entry.level <= levels]
    title = say(document.lang, "writers.contents")
    # The contents' height does not depend on the numbers in it, so a first pass with none finds them.
    pages = page_numbers(_arranged(front, contents(title, levels, dict.fromkeys(entries, 0), page), rest, page), page)
    return _arranged(front, contents(title, levels, {entry: pages[entry] for entry in entries}, page), rest, page)


def _arranged(front: list[Piece], listing: list[Piece], rest: list[Piece], page: Page) -> list[Piece]:
    """The contents close page one where they fit with room to spare, and otherwise open page two."""
    if sum(piece.height for piece in front + listing) < page.height - _SPARE_ON_PAGE_ONE:
        return [*front, *listing, NEW_PAGE, *rest]
    return [*front, NEW_PAGE, *listing, *rest]


def _add_styles(package: Package, locale: str, lists: int, template: Template | None) -> Callable[[str], str]:
    """Returns what gives our markup the ids of the styles as they were added."""
    style_sheet, numbering = styles.styles_xml(locale), styles.numbering_xml(lists)
    if template is None:
        _add_part(package, "styles", style_sheet)
        _add_part(package, "numbering", numbering)
        return lambda xml: xml
    restyling = Restyling(style_sheet, template.styles)
    _add_part(package, "styles", restyling.styles(locale))
    _add_part(package, "numbering", restyling.numbering(numbering, template.part("numbering")))
    template.copy_links(package, "numbering", "word/numbering.xml")
    return restyling.renamed


def _add_body(package: Package, body: str, section: str) -> None:
    namespaces = f'xmlns:w="{WORD}" xmlns:r="{RELATIONSHIPS}" xmlns:wp="{DRAWING}/wordprocessingDrawing"'
    xml = f"<w:document {namespaces}><w:body>{body}<w:sectPr>{section}</w:sectPr></w:body></w:document>"
    package.add(MAIN_PART, f"{OFFICE_TYPE}.wordprocessingml.document.main+xml", xml)
    package.link("", "officeDocument", MAIN_PART)


def _add_part(package: Package, kind: str, xml: str | bytes) -> str:
    name = f"word/{kind}.xml"
    package.add(name, f"{OFFICE_TYPE}.wordprocessingml.{kind}+xml", xml)
    return package.link(MAIN_PART, kind, name)


def _set_up() -> str:
    side, end = twips((_PAPER_WIDTH - A4.width) / 2), twips((_PAPER_HEIGHT - A4.height) / 2)
    return (
        f'<w:pgSz w:w="{twips(_PAPER_WIDTH)}" w:h="{twips(_PAPER_HEIGHT)}"/>'
        f'<w:pgMar w:top="{end}" w:right="{side}" w:bottom="{end}" w:left="{side}" '
        'w:header="600" w:footer="600" w:gutter="0"/>'
    )


def _footer(document: Document, page: Page) -> str:
    running = running_title(document, styles.STYLES["RunningTitle"].size, page.width)
    content = markup.run(f"{running}\t") + markup.field("PAGE", 1)
    return f'<w:ftr xmlns:w="{WORD}">{markup.paragraph("RunningTitle", content, markup.tab(page.width))}</w:ftr>'


def _settings(switches: str) -> str:
    """Without these, Word opens the file in compatibility mode."""
    settings = "".join(
        f'<w:compatSetting w:name="{name}" w:uri="http://schemas.microsoft.com/office/word" w:val="{value}"/>'
        for name, value in {"compatibilityMode": 15, "overrideTableStyleFontSizeAndJustification": 1}.items()
    )
    return f'<w:settings xmlns:w="{WORD}">{switches}<w:compat>{settings}</w:compat></w:settings>'
