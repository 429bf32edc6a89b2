import base64
import json
from contextlib import suppress

import httpx
from customers import orders
from database_servers import free_port
from scripted_team import team, word_text
from served import PATIENCE, running, wait_for


def test_local_server_completes_a_report_and_keeps_nothing(model_server, tmp_path):
    port, scratch, pings = free_port(), tmp_path / "scratch", []
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False)
    files = {"orders.csv": base64.b64encode(orders().encode()).decode()}
    scratch.mkdir()

    def ping():
        with suppress(httpx.ConnectError):
            return client.get("/ping").json()["status"]

    def answer(request):
        pings.append(ping())
        return team()(request)

    def invoke(**payload):
        lines = client.post("/invocations", json=payload).text.split("\n\n")
        return [json.loads(line.removeprefix("data: ")) for line in lines if line]

    settings = {**model_server(answer).env, "FACTBOUND_MODEL": "bedrock:test", "TMPDIR": str(scratch)}
    with client, running("agentcore", "--port", port, **settings):
        assert wait_for(ping) == "Healthy"
        *progress, document, outcome = invoke(files=files, request="How are sales?", formats=["docx"])
        assert outcome["status"] == "done" and outcome["usage"]["calls"] == len(pings)
        assert {"progress": "Planning"} in progress and set(pings) == {"HealthyBusy"}
        (tmp_path / document["file"]).write_bytes(base64.b64decode(document["base64"]))
        assert "31,000" in word_text(tmp_path)

        for payload, why in [
            ({"files": files, "model": "openai:other"}, "model: Extra inputs"),
            ({"files": {"../orders.csv": files["orders.csv"]}}, "plain one"),
            ({"files": {"orders.csv": "a"}}, "Base64"),
            ({"files": {"notes.exe": files["orders.csv"]}}, "no data file"),
        ]:
            (refusal,) = invoke(**payload)
            assert refusal["status"] == "failed" and why in refusal["message"] and str(scratch) not in str(refusal)
        assert ping() == "Healthy" and not list(scratch.iterdir())
