"""Damaged Word files and odd content. THOROUGH=1 tries many more."""

import io
import os
import re
import zipfile
from copy import deepcopy
from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from writers.reading import parts
from writers.sample import chart, company_file, line, report

from factbound.errors import InputError
from factbound.reports.document import ChartKind, Heading, Paragraph, Scale, Series, Span, Table
from factbound.reports.edits import changes
from factbound.reports.writers import FORMATS, write
from factbound.reports.writers.docx.reading import read
from factbound.reports.writers.docx.template import Template


def seeded(examples):
    return settings(max_examples=examples * (50 if os.environ.get("THOROUGH") else 1), derandomize=True, deadline=None)


WHOLE = report("en")
SHORT = replace(WHOLE, body=(*WHOLE.body[:4], *(block for block in WHOLE.body if isinstance(block, Table))))
REPORT = write(SHORT, "docx")
TEMPLATE = company_file(basis=write(replace(SHORT, summary=(), body=(), evidence=()), "docx"))
ODD_VALUES = ["", "-1", "1e999", "nan", "²", "9" * 5000, "../..", '"<&', "_figure_999", "[[1]]", "[[1e999, {}]]"]


def damaged_xml(content, rng):
    root = etree.fromstring(content)
    nodes = list(root.iter("{*}*"))
    # Each kind of element is as likely as any other, however many there are of it.
    kind = rng.choice(sorted({node.tag for node in nodes}))
    node = rng.choice([node for node in nodes if node.tag == kind])
    match rng.choice(["remove", "repeat", "rename", "fill", "set", "unset"]):
        case "remove" if node is not root:
            node.getparent().remove(node)
        case "repeat":
            rng.choice(nodes).append(deepcopy(node))
        case "rename":
            node.tag = rng.choice(nodes).tag
        case "set" if node.attrib:
            node.set(rng.choice(node.keys()), rng.choice(ODD_VALUES))
        case "unset":
            node.attrib.clear()
        case _:
            node.text = rng.choice(ODD_VALUES)
    return etree.tostring(root)


def damaged(data, rng):
    if rng.random() < 0.2:
        at = rng.randrange(len(data))
        return data[:at] + rng.randbytes(4) + data[at + 4 :] * (rng.random() < 0.9)
    files = parts(data)
    name = rng.choice([name for name in files if name.endswith((".xml", ".rels"))] + ["word/document.xml"] * 4)
    files[name] = damaged_xml(files[name], rng) if rng.random() < 0.9 else None
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in (name for name in files if files[name]):
            archive.writestr(name, files[name])
    return buffer.getvalue()


def assert_well_formed(data):
    for name, content in parts(data).items():
        if name.endswith((".xml", ".rels")):
            assert not re.search(rb'="-?(nan|inf)"', etree.tostring(etree.fromstring(content))), name


RANDOM = st.randoms(use_true_random=True)


@seeded(40)
@given(RANDOM)
def test_a_damaged_report_is_compared_or_refused_in_a_sentence(rng):
    try:
        sentences = list(changes(read(REPORT), read(damaged(REPORT, rng))))
    except InputError as error:
        sentences = [str(error)]
    assert all(sentence.endswith(".") for sentence in sentences)


@seeded(30)
@given(RANDOM)
def test_a_damaged_template_is_refused_at_once_or_gives_a_sound_file(rng):
    template = damaged(TEMPLATE, rng)
    try:
        Template(template)
    except InputError as error:
        assert str(error).startswith("The template")
    else:
        assert read(write(SHORT, "docx", template)).figures == read(REPORT).figures


WORDS = st.text(max_size=12) | st.sampled_from(["", " ", "\n", "W" * 400, "긴 이름 " * 60, "🍎‍\u202e\0\x1b", "\ud800"])
NUMBERS = st.none() | st.floats() | st.sampled_from([0, 1, -1, 0.1 + 0.2, 0.3, 1e15 + 1, 1e15, 1e-300, 1e300, 10**38])


@st.composite
def exhibits(draw):
    kind, count = draw(st.sampled_from(get_args(ChartKind))), draw(st.integers(1, 5))
    words, numbers = (st.tuples(*[each] * count) for each in (WORDS, NUMBERS))
    fewest, most = {"scatter": (2, 2), "waterfall": (1, 1), "histogram": (1, 1)}.get(kind, (1, 3))
    series = draw(st.lists(st.builds(Series, WORDS, numbers, words), min_size=fewest, max_size=most))
    scale = draw(st.builds(Scale, WORDS, st.sampled_from([1, 1e6]), st.booleans()))
    marked = tuple(draw(st.sets(st.integers(0, count - 1))))
    drawn = chart(kind, "Odd", draw(words), *series, scale=scale, highlight=marked, totals=marked)
    table = Table(line("Odd"), draw(words), tuple(draw(st.lists(words, max_size=3))), (False,) * count, 1)
    text = (Span(draw(WORDS), citation=1),)
    return Heading(1, text), Paragraph(text), drawn, Heading(2, text), table


@pytest.mark.parametrize("format", FORMATS)
@seeded(12)
@given(exhibits())
def test_odd_names_and_values_give_a_sound_file(format, body):
    data = write(replace(WHOLE, summary=(), body=body), format)
    if format == "html":
        assert not re.search(rb'[" ML]-?(nan|inf)[" LMV]', data)
    elif format == "pdf":
        assert data.rstrip().endswith(b"%%EOF")
    else:
        assert_well_formed(data)
