from itertools import count

import pytest

from factbound.data import ReadOptions, load


@pytest.fixture
def write(tmp_path):
    def write(content, name="t.csv", encoding="utf-8"):
        file = tmp_path / "in" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return file

    return write


@pytest.fixture
def open_files(tmp_path):
    opened, numbers = [], count()

    def open_files(*files, key=None, pseudonymise=True, **options):
        folder = tmp_path / f"run{next(numbers)}"
        opened.append(load(list(map(str, files)), folder, ReadOptions(**options), key=key, pseudonymise=pseudonymise))
        return opened[-1]

    yield open_files
    for dataset in opened:
        dataset.close()


@pytest.fixture
def read(write, open_files):
    """Load a text as the table t."""
    return lambda content, **options: open_files(write(content), **options)


@pytest.fixture
def table(read):
    """A text's header and rows as loaded, and its notes by key."""

    def table(content, **options):
        dataset = read(content, **options)
        result = dataset.query("FROM t")
        notes = dataset.profile.tables[0].notes
        assert all(note.text("en") != note.text("ko") for note in notes)
        return [tuple(result.columns), *result.rows], {note.key: note for note in notes}

    return table
