"""A process that takes jobs' turns, one after another. A turn that is taken again after a kill goes on where it was.

python -m factbound.jobs.turn HOME reads a job's id from each line, and answers with the outcome as a line of JSON.
"""

import json
import os
import shutil
import sys
import tempfile
import threading
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from factbound.api.running import report, resume
from factbound.api.updating import refresh, revise
from factbound.errors import FactboundError
from factbound.jobs.home import Home
from factbound.jobs.job import Job
from factbound.jobs.uploads import Upload
from factbound.reports import writers
from factbound.run.folder import RECORD
from factbound.run.review import PlanStep, Proposal
from factbound.run.versions import earlier_versions
from factbound.tracing import export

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
            revise(folder, job.instruction, **job.options)
        return {"status": "done"}
    if (folder / RECORD).exists():
        run = resume(folder, review=review, **job.options)
    elif job.refreshes:
        shutil.rmtree(folder, ignore_errors=True)
        run = refresh(home.run_folder(job.refreshes), upload.files, out=folder, **upload.options())
    else:
        options = {
            "lang": job.lang,
            "formats": writers.FORMATS,
            "yes": job.approve_plan,
            **upload.options(),
            **job.options,
        }
        run = report(upload.files, job.request, out=folder, review=review, kept=upload.tables, **options)
    return {"status": run.status, "message": run.answer, **proposed}


def _pass_on_requests(descriptor: int, wanted: SimpleQueue[str]) -> None:
    with os.fdopen(descriptor, "rb") as requests:
        for line in requests:
            wanted.put(line.decode().strip())
    os._exit(1)  # The worker's end of the pipe has closed, however the worker ended.


def main(home_folder: str) -> None:
    # The pipes move aside, out of the reach of libraries and of child processes.
    wanted, outcomes = SimpleQueue[str](), os.fdopen(os.dup(1), "w")
    threading.Thread(target=_pass_on_requests, args=[os.dup(0), wanted], daemon=True).start()
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    home = Home(Path(home_folder))
    for format in writers.FORMATS:
        import_module(f"{writers.__name__}.{format}.writer")
    while True:
        job_id = wanted.get()
        try:
            tempfile.tempdir = os.environ["TMPDIR"] = str(home.scratch_folder(job_id))
            outcome = take_turn(home, home.job(job_id))
        except (FactboundError, OSError) as error:
            outcome = {"status": "failed", "message": home.explained(error)}
        export.flush()
        print(json.dumps(outcome), file=outcomes, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
