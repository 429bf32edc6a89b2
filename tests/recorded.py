"""Keeps a live run's replies, and plays them back on the loopback server.

To record a run again: python tests/recorded.py RUN tests/recordings/NAME.json
"""

import json
import sys
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from model_server import Reply
from scripted_team import asked_of_validator

RECORDINGS = Path(__file__).parent / "recordings"
CUE = 600


def capture(run):
    """Each reply with what tells its request from others: the role, the turn, and how the brief ends."""
    turns, replies = Counter(), []
    for line in dict.fromkeys((run / "sent.jsonl").read_text(encoding="utf-8").splitlines()):  # A retry counts once.
        request = json.loads(line)
        agent = request["agent"]
        turns[agent] += 1
        events = json.loads((run / "journal" / f"{agent}.{turns[agent]}.json").read_bytes())["events"]
        cue = request["messages"][0]["content"][0]["text"][-CUE:]
        replies.append({"agent": agent, "cue": cue, **_reply(events)})
    return {"request": json.loads((run / "run.json").read_bytes())["request"], "replies": replies}


def _reply(events):
    text, calls = "", []
    for event in events:
        if use := event.get("contentBlockStart", {}).get("start", {}).get("toolUse"):
            calls.append([use["name"], ""])
        delta = event.get("contentBlockDelta", {}).get("delta", {})
        text += delta.get("text", "")
        if "toolUse" in delta:
            calls[-1][1] += delta["toolUse"]["input"]
    return {"text": text, "calls": [[name, json.loads(arguments or "{}")] for name, arguments in calls]}


def load(name):
    return json.loads((RECORDINGS / f"{name}.json").read_bytes())


def _derive(recording, asked, times_asked):
    """The Validator's recorded formulas, fact by fact, since the product may batch them differently now."""
    calls = [arguments for reply in recording["replies"] for name, arguments in reply["calls"] if name == "derive"]
    answer = {"formulas": {}, "unclear": []}
    for name in asked:
        given = [call for call in calls if name in call.get("formulas", {}) or f'"{name}"' in _script(call)]
        call = given[min(times_asked[name], len(given) - 1)] if given else {}
        times_asked[name] += 1
        if name in call.get("formulas", {}):
            answer["formulas"][name] = call["formulas"][name]
        elif call and answer.setdefault("script", call["script"]) == call["script"]:
            continue
        else:
            answer["unclear"].append(name)
    return Reply(calls=[("derive", answer)])


def _script(call):
    return call.get("script", "").replace("'", '"')


def _replies_to(recording, request):
    """The replies, from this turn on, of the agent whose brief is most like this one."""
    role, cue = request.role.split()[0].lower(), request.messages[0][1][-CUE:].split()
    of_role = [reply for reply in recording["replies"] if reply["agent"].startswith(role)]
    agent = max(of_role, key=lambda reply: SequenceMatcher(None, reply["cue"].split(), cue).ratio())["agent"]
    return [reply for reply in of_role if reply["agent"] == agent][request.turn :]


def has_reply(recording, request):
    return bool(_replies_to(recording, request))


def playback(recording):
    times_asked = Counter()

    def answer(request):
        if request.role == "Validator":
            return _derive(recording, asked_of_validator(request), times_asked)
        replies = _replies_to(recording, request)
        assert replies, f"The recording has no turn {request.turn} of the {request.role}, who was told: {request.last}"
        return Reply(replies[0]["text"], [tuple(call) for call in replies[0]["calls"]])

    return answer


if __name__ == "__main__":
    recording = json.dumps(capture(Path(sys.argv[1])), ensure_ascii=False, indent=1)
    Path(sys.argv[2]).write_text(recording + "\n", encoding="utf-8")
