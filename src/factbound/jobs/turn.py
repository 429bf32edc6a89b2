"""One turn of a job, in a process of its own: it can be cancelled at once, and never slows the server's answers.

python -m factbound.jobs.turn HOME JOB prints the outcome as JSON. Run again after a kill, it goes on where it was.
"""

import json
import os
import shutil
import sys
import threading
from dataclasses import asdict
from pathlib import Path
from typing import Any

import factbound
from factbound.api.updating import earlier_versions
from factbound.errors import FactboundError
from factbound.jobs.home import Home, Job
from factbound.jobs.uploads import Upload
from factbound.reports.writers import FORMATS
from factbound.run.folder import RECORD
from factbound.run.review import PlanStep, Proposal

_NICENESS = 5


def take_turn(home: Home, job: Job) -> dict[str, Any]:
    folder, upload = home.run_folder(job.id), Upload(home, job.upload)
    proposed: dict[str, Any] = {}

    def review(proposal: Proposal) -> str | list[PlanStep] | None:
        answer = job.decision.answer if job.decision and job.decision.changes_left == proposal.changes_left else None
        plan = answer if isinstance(answer, list) else proposal.plan
        proposed.update(plan=list(map(asdict, plan)), changes_left=proposal.changes_left)
        return answer

    if job.instruction:
        if earlier_versions(folder) == job.versions:
            factbound.revise(folder, job.instruction, **job.options)
        return {"status": "done", "versions": job.versions + 1}
    if (folder / RECORD).exists():
        run = factbound.resume(folder, review=review, **job.options)
    elif job.refreshes:
        shutil.rmtree(folder, ignore_errors=True)
        run = factbound.refresh(home.run_folder(job.refreshes), upload.files, out=folder, **upload.options())
    else:
        options = {"lang": job.lang, "formats": FORMATS, "yes": job.approve_plan, **upload.options(), **job.options}
        run = factbound.report(upload.files, job.request, out=folder, review=review, **options)
    return {"status": run.status, "message": run.answer, **proposed}


def explained(error: FactboundError) -> str:
    """A failed run's cause, without the advice to run a command."""
    return str(error.__cause__ if isinstance(error.__cause__, FactboundError) else error)


def _end_with_the_worker() -> None:
    os.read(0, 1)  # Returns only when the worker's end of the pipe closes, however the worker ended.
    os._exit(1)


def main(home_folder: str, job_id: str) -> None:
    threading.Thread(target=_end_with_the_worker, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    home = Home(Path(home_folder))
    try:
        outcome = take_turn(home, home.job(job_id))
    except FactboundError as error:
        outcome = {"status": "failed", "message": home.without_paths(explained(error))}
    print(json.dumps(outcome))


if __name__ == "__main__":
    main(*sys.argv[1:])
