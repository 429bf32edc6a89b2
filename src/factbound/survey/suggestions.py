"""Requests that suit the data, for a person who does not know what to ask."""

from factbound.catalogue import say
from factbound.data import Dataset
from factbound.ledger import Ledger
from factbound.sandbox import Sandbox
from factbound.survey.columns import understand
from factbound.survey.focus import decide
from factbound.survey.frames import frames
from factbound.survey.notebook import Notebook


def suggested_requests(dataset: Dataset, lang: str) -> list[str]:
    notes = Notebook(Ledger(dataset.database.parent, dataset, Sandbox(dataset.database)), lang)
    frame = next(frames(dataset, ""))
    focus = decide(understand(frame, notes), frame, "", notes)
    requests = [say(lang, "team.suggested_general")]
    if focus.measure and focus.date:
        requests.append(say(lang, "team.suggested_trend", measure=focus.measure.label))
    if focus.measure and focus.groups:
        requests.append(say(lang, "team.suggested_groups", measure=focus.measure.label, group=focus.groups[0].label))
    return requests
