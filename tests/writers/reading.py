"""Opening what the writers wrote, with tools that share no code with them."""

import io
import shutil
import subprocess
import zipfile

import pytest
from lxml import etree
from openxml_audit import OpenXmlValidator

NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "c": "http://schemas.openxmlformats.org/drawingml/2006/chart",
}


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"Not installed: {', '.join(missing)}")


def parts(data, prefix=""):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name.startswith(prefix)}


def select(xml, path):
    return etree.fromstring(xml).xpath(path, namespaces=NAMESPACES)


def in_body(data, path):
    return select(parts(data)["word/document.xml"], path)


def saved(word_document):
    buffer = io.BytesIO()
    word_document.save(buffer)
    return buffer.getvalue()


def changed(data, name, change):
    """The file, with one part's text passed through a function."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for part, content in parts(data).items():
            archive.writestr(part, change(content.decode()) if part == name else content)
    return buffer.getvalue()


def faults(data, path):
    """What an independent validator finds wrong with an Office file."""
    path.write_bytes(data)
    return [str(error) for error in OpenXmlValidator().validate(path).errors]


def through_libreoffice(data, folder, extension):
    """The path of the file that LibreOffice saves after opening a DOCX."""
    source = folder / "report.docx"
    source.write_bytes(data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", folder / "out", source]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    return folder / "out" / f"report.{extension}"
