"""Joins a company's styles and lists with the report's. Where both have a style of one name, the company's wins."""

import re
from xml.dom import minidom

from factbound.reports.writers import palette
from factbound.reports.writers.docx.markup import WORD
from factbound.reports.writers.docx.template import elements, setting
from factbound.reports.writers.text import escape

# Quotation marks in text are escaped, so these match only markup.
_STYLE_USE = re.compile(r'(<w:(?:pStyle|rStyle|tblStyle|basedOn|next) w:val="|w:styleId=")([^"]*)')
_OWN_COLOURS = re.compile(f'"(?:{palette.NAVY}|{palette.ACCENT})"')
_PLAIN_INK = ("lead", "evidence title")
_RUNNING_TEXT = ("body text", "list bullet", "list number", "action")


class Restyling:
    def __init__(self, ours: str, theirs: minidom.Document) -> None:
        self._ours, self._theirs = ours, theirs
        self._named = {_name(style): style for style in elements(theirs, "style")}
        taken = {_identity(style) for style in self._named.values()}
        # Word in other languages gives styles ids such as "a3", so only names can be matched.
        self._identities = {
            _identity(style): _identity(self._named[_name(style)])
            if _name(style) in self._named
            else "Report" * (_identity(style) in taken) + _identity(style)
            for style in elements(minidom.parseString(ours), "style")
        }
        heading = self._named.get("heading 1")
        colour = setting(heading, "color") if heading else ""
        self._accent = colour if re.fullmatch("[0-9A-Fa-f]{6}", colour) else palette.INK

    def renamed(self, xml: str) -> str:
        """Our markup, with the company's ids for its styles."""
        return _STYLE_USE.sub(lambda use: use[1] + escape(self._identities[use[2]]), xml)

    def _adapted(self, xml: str) -> minidom.Document:
        """Our styles or lists, with the company's heading colour in place of our blues."""
        return minidom.parseString(_OWN_COLOURS.sub(f'"{self._accent}"', self.renamed(xml)))

    def styles(self, locale: str) -> bytes:
        (root,) = elements(self._theirs, "styles")
        for style in elements(self._adapted(self._ours), "style"):
            if _name(style) not in self._named:
                root.appendChild(_inheriting(style))
        for language in (found for defaults in elements(root, "docDefaults") for found in elements(defaults, "lang")):
            language.setAttributeNS(WORD, "w:val", locale)
        return self._theirs.toxml("utf-8")

    def numbering(self, ours: str, theirs: minidom.Document | None) -> bytes:
        lists = self._adapted(ours)
        if theirs is None:
            return lists.toxml("utf-8")
        (root,) = elements(theirs, "numbering")
        # The schema wants every definition before the first list.
        for kind, later in {"abstractNum": ("num", "numIdMacAtCleanup"), "num": ("numIdMacAtCleanup",)}.items():
            following = next((found for name in later for found in elements(root, name)), None)
            for node in elements(lists, kind):
                root.insertBefore(node, following)
        return theirs.toxml("utf-8")


def _name(style: minidom.Element) -> str:
    return setting(style, "name").casefold()


def _identity(style: minidom.Element) -> str:
    return style.getAttributeNS(WORD, "styleId")


def _inheriting(style: minidom.Element) -> minidom.Element:
    """Running text takes the size, colour and line spacing of the company's Normal style."""
    for colour in elements(style, "color") if _name(style) in _PLAIN_INK else ():
        colour.setAttribute("w:val", "auto")
    if _name(style) not in _RUNNING_TEXT:
        return style
    for properties in elements(style, "rPr"):
        style.removeChild(properties)
    for spacing in elements(style, "spacing"):
        spacing.removeAttribute("w:line")
        spacing.removeAttribute("w:lineRule")
    return style
