"""Has a model draft what the columns mean, and suggest requests."""

from dataclasses import dataclass

from pydantic import BaseModel

from factbound.catalogue import say
from factbound.team import roles
from factbound.team.agents.member import Done, Member
from factbound.team.briefs.outlines import tables_outline
from factbound.team.briefs.text import sections
from factbound.team.workspace import Workspace

_TABLES = 4_000


class ColumnMeaning(BaseModel):
    name: str
    meaning: str


@dataclass(frozen=True)
class Description:
    columns: dict[str, str]
    measure: str
    date: str
    requests: list[str]


async def describe_data(work: Workspace) -> Description:
    dataset, found = work.ledger.dataset, []
    known = {column.name for table in dataset.profile.tables for column in table.columns}

    async def describe(columns: list[ColumnMeaning], requests: list[str], measure: str = "", date: str = "") -> Done:
        """Hand in the drafts. `measure` and `date` name the main columns, if there are any."""
        meanings = {column.name: column.meaning for column in columns if column.name in known}
        main = [name if name in known else "" for name in (measure, date)]
        found.append(Description(meanings, main[0], main[1], list(map(dataset.pseudonyms.reveal, requests))))
        return Done()

    brief = sections(
        data=tables_outline(dataset.profile, work.share(_TABLES)), language=say(work.brief.lang, "team.language")
    )
    await Member(work, roles.DESCRIBER, "describer").equip([describe]).run(brief, insist="Call `describe`.")
    return found[-1]
