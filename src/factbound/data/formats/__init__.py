"""One reader for each kind of file. A new format is a function from a file to its typed tables."""

from collections.abc import Callable

from factbound.data.formats.delimited import read_delimited
from factbound.data.formats.parquet import read_parquet
from factbound.data.formats.workbook import read_workbook
from factbound.data.staging import Origin, Staged, Workspace

READERS: dict[str, Callable[[Workspace, Origin], list[Staged]]] = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), read_workbook),
    ".parquet": read_parquet,
}
