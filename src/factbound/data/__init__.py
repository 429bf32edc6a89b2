"""Files and databases to typed tables, with a profile and with pseudonyms in place of personal values."""

from factbound.data.dataset import Dataset
from factbound.data.loading import load
from factbound.data.options import ReadOptions
from factbound.data.profile import Column, ColumnType, Note, Profile, Source, Table
from factbound.data.pseudonyms import PSEUDONYM, Pseudonyms
from factbound.data.results import Result

__all__ = [
    "PSEUDONYM",
    "Column",
    "ColumnType",
    "Dataset",
    "Note",
    "Profile",
    "Pseudonyms",
    "ReadOptions",
    "Result",
    "Source",
    "Table",
    "load",
]
