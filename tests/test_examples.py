import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


def data_files(folder):
    files = [*folder.glob("*.csv"), folder / "column_definitions.json"]
    return {file.name: file.read_text(encoding="utf-8") for file in files}


@pytest.mark.parametrize("name", ["coffee", "subscriptions"])
def test_the_generator_writes_the_committed_files(tmp_path, name):
    subprocess.run([sys.executable, EXAMPLES / "generate.py", tmp_path], check=True)
    written, committed = data_files(tmp_path / name), data_files(EXAMPLES / name)
    assert [file for file in written | committed if written.get(file) != committed.get(file)] == []


@pytest.mark.parametrize("name", ["coffee", "subscriptions"])
def test_the_definitions_cover_exactly_the_columns(name):
    files = data_files(EXAMPLES / name)
    defined = {entry["column_name"] for entry in json.loads(files.pop("column_definitions.json"))}
    assert {column for text in files.values() for column in next(csv.reader(text.splitlines()))} == defined
