"""A script can write its own reply, so the host trusts none of it."""

import base64
import io
import json
import pickle

import pytest
from PIL import Image

TABLE = {"id": "a", "description": "", "importance": "low", "units": {}, "columns": ["x"], "types": ["BIGINT"]}


@pytest.fixture
def forge(sandbox):
    def forge(reply):
        sent = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        return sandbox.run(f"import os; os.write(3, {sent!r}); os._exit(0)")

    return forge


def table(**changes):
    return {"calculations": [{**TABLE, "rows": [[1]], **changes}]}


def figure(png):
    return {"figures": [{"id": "a", "description": "", "png": base64.urlsafe_b64encode(png).decode()}]}


def picture(size=(2, 2), format="PNG"):
    Image.new("1", size).save(file := io.BytesIO(), format)
    return file.getvalue()


def test_a_sound_reply_passes(forge):
    assert forge(table()).calculations[0].rows == [[1]]


@pytest.mark.parametrize(
    "reply",
    [
        pickle.dumps(table()),
        b"[" * 10_000,
        {"read": {"sales": 1}},
        table(id="../a"),
        table(importance="top"),
        table(units={"y": "won"}),
        table(types=["BIGINT); DROP TABLE sales; --"]),
        table(rows=[[1, 2]]),
        table(rows=[["1"]]),
        table(rows=[[[1]]]),
        table(rows=[[2**63]]),
        table(types=["DOUBLE"], rows=[[float("nan")]]),
        table(types=["DATE"], rows=[["soon"]]),
        figure(picture(format="GIF")),
        figure(picture()[:45]),
        figure(picture((6000, 6000))),
    ],
    ids=lambda reply: str(reply)[-40:],
)
def test_a_faulty_reply_is_refused(forge, reply):
    outcome = forge(reply)
    assert outcome.error.startswith("The script's results")
    assert not outcome.calculations and not outcome.figures


def test_only_the_pixels_of_a_picture_come_through(forge):
    (kept,) = forge(figure(picture() + b"stowaway")).figures
    assert b"stowaway" not in kept.png and Image.open(io.BytesIO(kept.png)).size == (2, 2)
