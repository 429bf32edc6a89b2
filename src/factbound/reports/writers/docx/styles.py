"""Every style, with the measures that the page estimate reads too."""

from dataclasses import dataclass

from factbound.reports.writers import palette, text
from factbound.reports.writers.columns import MARGIN
from factbound.reports.writers.docx.markup import KEEP_NEXT, WORD, border, colour, font_size, shading, twips
from factbound.reports.writers.palette import ACCENT, INK, MUTED, NAVY, PANEL, RULE
from factbound.reports.writers.theme import CODE_FONT, EAST_ASIAN_FONT, FONT

CELL_TOP = 2.5
# Far above the ids of any list that a company's template brings.
BULLETS = 9001
TILE_SIDE = 9.0
_MONOSPACE = f'<w:rFonts w:ascii="{CODE_FONT}" w:hAnsi="{CODE_FONT}" w:cs="{CODE_FONT}"/>'
_BOLD = "<w:b/><w:bCs/>"


@dataclass(frozen=True)
class Style:
    name: str
    size: float
    line: float
    """Exact, so that pages break alike whichever fonts the reader has. Zero lets a picture set the height."""
    before: float = 0
    after: float = 0
    colour: str = INK
    bold: bool = False
    keep_next: bool = False
    left: float = 0
    right: float = 0
    hanging: float = 0
    frame: str = ""
    """Properties that precede spacing in the schema: numbering, borders, shading, tabs."""
    tail: str = ""
    """Properties that follow indents in the schema: alignment, outline level."""
    code: bool = False

    def height(self, words: str, room: float) -> float:
        size = self.size * (1.2 if self.code else 1.03 if self.bold else 1)
        return self.before + text.lines(words, size, room - self.left - self.right) * self.line + self.after


def _borders(*sides: str) -> str:
    return f"<w:pBdr>{''.join(sides)}</w:pBdr>"


def _callout(name: str, bar: str, fill: str) -> Style:
    sides = border("top", fill, 0.5, 5), border("left", bar, 2.25, 8), border("bottom", fill, 0.5, 5)
    frame = "<w:keepLines/>" + _borders(*sides, border("right", fill, 0.5, 8)) + shading(fill)
    return Style(name, 10, 14, 10, 12, left=10, right=8, frame=frame)


def _heading(level: int, size: float, before: float, ink: str) -> Style:
    outline = f'<w:outlineLvl w:val="{level - 1}"/>'
    return Style(f"heading {level}", size, size + 4, before, 5, ink, True, True, frame="<w:keepLines/>", tail=outline)


def _rule(side: str, space: int, ink: str = RULE, weight: float = 0.5) -> str:
    return _borders(border(side, ink, weight, space))


_BULLETED = f'<w:numPr><w:numId w:val="{BULLETS}"/></w:numPr>'
_FORMULA_PANEL = _borders(*(border(side, PANEL, 0.5, 3) for side in ("top", "left", "bottom", "right"))) + shading(
    PANEL
)

STYLES = {
    "BodyText": Style("Body Text", 10.5, 15, after=6),
    "Title": Style("Title", 24, 28, 0, 6, NAVY, bold=True),
    "Subtitle": Style("Subtitle", 10.5, 15, 0, 14, MUTED, frame=_rule("bottom", 10, ACCENT, 1.5)),
    "Heading1": _heading(1, 15, 18, NAVY),
    "Heading2": _heading(2, 12, 14, ACCENT),
    "SummaryHeading": Style("Summary Heading", 12, 16, 10, 4, NAVY, bold=True, keep_next=True),
    "Lead": Style("Lead", 12, 17, after=10, colour=NAVY),
    "Note": Style("Note", 8.5, 12, 2, 6, MUTED),
    "Warning": _callout("Warning", palette.CONTRAST, palette.WARNING_PANEL),
    "Scenario": _callout("Scenario", ACCENT, PANEL),
    "ListBullet": Style("List Bullet", 10.5, 15, after=2.5, left=20, hanging=20, frame=_BULLETED),
    "ListNumber": Style("List Number", 10.5, 15, after=4, left=20, hanging=20),
    "Action": Style("Action", 10.5, 15, after=4, left=20, hanging=20, frame="<w:keepLines/>"),
    "Caption": Style("caption", 9.5, 13, 8, 4, bold=True, keep_next=True, frame="<w:keepLines/>"),
    "Figure": Style("Figure", 10, 0, after=6),
    "TableText": Style("Table Text", 9, 12),
    "TableNumber": Style("Table Number", 9, 12, tail='<w:jc w:val="right"/>'),
    "TableEnd": Style("Table End", 2, 8),
    "NewPage": Style("New Page", 1, 1),
    "TileValue": Style("Key Figure", 19, 24, 7, 1, NAVY, bold=True),
    "TileLabel": Style("Key Figure Label", 9.5, 13, after=1),
    "TileNote": Style("Key Figure Note", 8.5, 12, colour=MUTED),
    "TOCHeading": Style("TOC Heading", 12, 16, 14, 4, NAVY, True, True, frame=_rule("bottom", 3)),
    "TOC1": Style("toc 1", 9.5, 13),
    "TOC2": Style("toc 2", 9.5, 13, 1, colour=MUTED, left=12),
    "RunningTitle": Style("Running Title", 8, 11, colour=MUTED),
    "EvidenceTitle": Style("Evidence Title", 9.5, 13, 10, 3, NAVY, False, True, 24, hanging=24, frame=_rule("top", 6)),
    "EvidenceText": Style("Evidence Text", 8.5, 12, after=1, left=24),
    "Formula": Style("Formula", 7, 9.5, 4, 5, MUTED, left=28, right=4, frame=_FORMULA_PANEL, code=True),
}

_CHARACTER_STYLES = {
    "EvidenceMark": f'{colour(MUTED)}{font_size(11)}<w:vertAlign w:val="superscript"/>',
    "Unmeasured": f'<w:u w:val="dotted" w:color="{MUTED}"/>',
    "Aside": colour(MUTED),
}


def styles_xml(locale: str) -> str:
    paragraphs = "".join(_paragraph_style(identity, style) for identity, style in STYLES.items())
    characters = "".join(
        f'<w:style w:type="character" w:customStyle="1" w:styleId="{name}"><w:name w:val="{name}"/>'
        f"<w:rPr>{properties}</w:rPr></w:style>"
        for name, properties in _CHARACTER_STYLES.items()
    )
    return f'<w:styles xmlns:w="{WORD}">{_defaults(locale)}{paragraphs}{characters}{_table_styles()}</w:styles>'


def fonts_xml() -> str:
    """What to use where a font is missing."""
    fallbacks = [
        (FONT, "Carlito", "swiss"),
        (EAST_ASIAN_FONT, "Apple SD Gothic Neo", "swiss"),
        (CODE_FONT, "Menlo", "modern"),
    ]
    fonts = "".join(
        f'<w:font w:name="{name}"><w:altName w:val="{other}"/><w:family w:val="{family}"/></w:font>'
        for name, other, family in fallbacks
    )
    return f'<w:fonts xmlns:w="{WORD}">{fonts}</w:fonts>'


def _defaults(locale: str) -> str:
    fonts = f'<w:rFonts w:ascii="{FONT}" w:hAnsi="{FONT}" w:eastAsia="{EAST_ASIAN_FONT}" w:cs="{FONT}"/>'
    language = f'<w:lang w:val="{locale}" w:eastAsia="ko-KR"/>'
    # Korean breaks between words, and takes no added space between a figure and its unit.
    breaking = '<w:widowControl/><w:kinsoku/><w:wordWrap/><w:autoSpaceDE w:val="0"/><w:autoSpaceDN w:val="0"/>'
    return (
        f"<w:docDefaults><w:rPrDefault><w:rPr>{fonts}{colour(INK)}{font_size(10.5)}{language}</w:rPr></w:rPrDefault>"
        f"<w:pPrDefault><w:pPr>{breaking}</w:pPr></w:pPrDefault></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/>'
        f"<w:pPr>{breaking}</w:pPr></w:style>"
    )


def _paragraph_style(identity: str, style: Style) -> str:
    line = f' w:line="{twips(style.line)}" w:lineRule="exact"' if style.line else ' w:line="240" w:lineRule="auto"'
    following = '<w:next w:val="BodyText"/>' if style.keep_next else ""
    return (
        f'<w:style w:type="paragraph" w:styleId="{identity}"><w:name w:val="{style.name}"/>'
        f'<w:basedOn w:val="Normal"/>{following}<w:qFormat/><w:pPr>{KEEP_NEXT * style.keep_next}{style.frame}'
        f'<w:spacing w:before="{twips(style.before)}" w:after="{twips(style.after)}"{line}/>'
        f'<w:ind w:left="{twips(style.left)}" w:right="{twips(style.right)}" w:hanging="{twips(style.hanging)}"/>'
        f"{style.tail}</w:pPr><w:rPr>{_MONOSPACE * style.code}{_BOLD * style.bold}"
        f"{'<w:noProof/>' * style.code}{colour(style.colour)}{font_size(style.size)}</w:rPr></w:style>"
    )


def _cell_margins(top: float, side: float, bottom: float) -> str:
    margins = {"top": top, "left": side, "bottom": bottom, "right": side}
    sides = "".join(f'<w:{name} w:w="{twips(size)}" w:type="dxa"/>' for name, size in margins.items())
    return f"<w:tblCellMar>{sides}</w:tblCellMar>"


def _table_styles() -> str:
    rules = border("bottom", RULE, 0.75) + border("insideH", palette.GRID, 0.5)
    gaps = border("insideH", palette.WHITE, 6) + border("insideV", palette.WHITE, 6)
    return (
        '<w:style w:type="table" w:customStyle="1" w:styleId="ReportTable"><w:name w:val="Report Table"/>'
        f"<w:tblPr><w:tblBorders>{rules}</w:tblBorders>{_cell_margins(CELL_TOP, MARGIN, CELL_TOP)}</w:tblPr>"
        f'<w:tblStylePr w:type="firstRow"><w:rPr>{_BOLD}</w:rPr><w:tcPr><w:tcBorders>{border("bottom", NAVY, 1)}'
        f"</w:tcBorders>{shading(PANEL)}</w:tcPr></w:tblStylePr></w:style>"
        '<w:style w:type="table" w:customStyle="1" w:styleId="Tiles"><w:name w:val="Key Figure Tiles"/>'
        f"<w:tblPr><w:tblBorders>{gaps}</w:tblBorders>{_cell_margins(0, TILE_SIDE, TILE_SIDE)}</w:tblPr></w:style>"
    )


def numbering_xml(numbered_lists: int) -> str:
    """Bulleted lists share one id. Each numbered list has its own, after that, so that it starts afresh."""
    definitions = "".join(
        f'<w:abstractNum w:abstractNumId="{identity}"><w:multiLevelType w:val="singleLevel"/><w:lvl w:ilvl="0">'
        f'<w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{label}"/><w:lvlJc w:val="left"/>'
        f'<w:pPr><w:ind w:left="{twips(style.left)}" w:hanging="{twips(style.hanging)}"/></w:pPr>'
        f"<w:rPr>{_BOLD}{colour(ACCENT)}</w:rPr></w:lvl></w:abstractNum>"
        for identity, (kind, label, style) in enumerate(
            [("bullet", "•", STYLES["ListBullet"]), ("decimal", "%1.", STYLES["ListNumber"])], BULLETS
        )
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    lists = f'<w:num w:numId="{BULLETS}"><w:abstractNumId w:val="{BULLETS}"/></w:num>' + "".join(
        f'<w:num w:numId="{BULLETS + 1 + index}"><w:abstractNumId w:val="{BULLETS + 1}"/>{restart}</w:num>'
        for index in range(numbered_lists)
    )
    return f'<w:numbering xmlns:w="{WORD}">{definitions}{lists}</w:numbering>'
