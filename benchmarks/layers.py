"""What each layer of context engineering saves: a recorded run, replayed with one layer patched out at a time.

python -m benchmarks.layers [RECORDING]
"""

import os
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import recorded
from model_server import ModelServer, Reply

import factbound
from benchmarks import ROOT
from factbound.team import roles
from factbound.team.agents import context, model
from factbound.team.briefs import outlines
from factbound.team.calls import gateway
from factbound.team.tools import recording
from factbound.team.workers import coding, reporting, validation
from factbound.team.workspace import Workspace

SECONDS_PER_CALL, TOKENS_PER_SECOND = 1.5, 60
SPEED_UP = 20
UNLIMITED = 10**9


def without_isolation():
    """One conversation for all: each request also holds what every other agent has said, and nothing runs at once."""
    call, conversations = gateway.Gateway.call, {}

    async def shared(self, request, keep):
        others = "\n".join(text for agent, text in conversations.items() if agent != request.agent)

        def overhear(reply):
            said = "".join(str(piece) for block in reply.blocks for piece in block.pieces)
            conversations[request.agent] = f"{context.transcript(request.messages)}\n{said}"
            keep(reply)

        await call(self, replace(request, system=f"{request.system}\n{others}"), overhear)

    return [patch.object(gateway.Gateway, "call", shared)], {"parallel": 1}


def without_prompt_rules():
    """No reply budgets, the SDK's own tool schemas, and a Coder that needs one more call to say that it is done."""
    outcome = recording.Recorder._outcome
    return [
        patch.object(recording.Recorder, "_outcome", lambda self, made, output, _: outcome(self, made, output, False)),
        patch.object(roles, "CODER", replace(roles.CODER, reply_budget=UNLIMITED)),
        patch.object(model, "lean", lambda tool: tool),
    ], {}


def without_pointers():
    """Scripts stay, and output, facts, tables and skills are sent whole."""

    def whole_skills(skills, role):
        return "\n".join(skill.body for skill in skills if role in skill.roles)

    return [
        patch.object(context.Context, "_without_saved", lambda _, message: message),
        patch.object(recording, "OUTPUT_SHOWN", UNLIMITED),
        patch.object(Workspace, "share", lambda *_: UNLIMITED),
        patch.object(outlines, "_ROW_STEPS", (UNLIMITED,)),
        patch.object(coding, "listing", whole_skills),
        patch.object(reporting, "listing", whole_skills),
    ], {"window": UNLIMITED}


def without_safeguards():
    """No Validator. The Auditor has no switch, and costs tokens only when it turns a draft back."""

    async def skip(*_):
        return None

    return [patch.object(validation.Validation, "check", skip)], {}


VARIANTS = {
    "All layers": lambda: ([], {}),
    "No isolation": without_isolation,
    "No prompt rules": without_prompt_rules,
    "No pointers": without_pointers,
    "No Validator": without_safeguards,
}


def measure(name, patches, options):
    tape = recorded.load(name)
    play, ended = recorded.playback(tape), [0.0]

    def answer(request):
        start = max(ended)
        ran_out = request.role == "Coder" and not recorded.has_reply(tape, request)
        reply = Reply("Status: SUCCESS\nCompleted Tasks: the facts above") if ran_out else play(request)
        seconds = SECONDS_PER_CALL + len(f"{reply.text}{reply.calls}".encode()) / 4 / TOKENS_PER_SECOND
        time.sleep(seconds / SPEED_UP)
        ended.append(start + seconds)
        return reply

    with ExitStack() as stack:
        server = stack.enter_context(ModelServer(answer))
        for change in [patch.dict(os.environ, server.env), *patches]:
            stack.enter_context(change)
        out = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "run"
        run = factbound.report(
            ROOT / "examples" / name, tape["request"], out=out, model="openai:x", yes=True, **options
        )
        spent = run.usage.total
    return spent.calls, spent.input_tokens, spent.peak_context_tokens, round(max(ended))


def main(name="subscriptions"):
    print("| Replay | Calls | Input tokens | Largest context | Seconds in calls |\n|---|--:|--:|--:|--:|")
    for variant, build in VARIANTS.items():
        print(f"| {variant} | " + " | ".join(f"{figure:,}" for figure in measure(name, *build())) + " |")


if __name__ == "__main__":
    main(*sys.argv[1:])
