"""Schemathesis on the OpenAPI spec, with real ids so that its requests get past the 404s."""

import os
import subprocess
import sys

import pytest
from customers import orders
from scripted_team import call, revenue_facts, team
from served import environment, served

pytestmark = pytest.mark.skipif(not os.environ.get("THOROUGH"), reason="Set THOROUGH=1, as .ci/run does.")
EXAMPLES, PHASES = "50", "coverage,fuzzing,stateful"
CONFIG = """
[checks]
enabled = false
not_a_server_error.enabled = true

[parameters]
"path.run_id" = "{run}"
"path.upload_id" = "{upload}"
"""
# These take away the data and the finished report, which the other operations need.
LAST = "^(delete_run|delete_upload|revise_run)_"


def test_no_request_causes_a_server_error(model_server, tmp_path):
    answer = call("answer", facts=revenue_facts(), text="Revenue was {revenue}.")
    model = model_server(team(analyst=answer, describer=call("describe", columns=[], requests=["Why?"])))
    with served(tmp_path / "home", "--model", "openai:test", **model.env) as api:
        run = api.start({"orders.csv": orders()}, approve_plan=True)
        assert api.settled(run)["status"] == "done"
        upload = api.upload({"orders.csv": orders()})
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(run=run, upload=upload))
        for choice in ("--exclude-operation-id-regex", "--include-operation-id-regex"):
            found = schemathesis(api, tmp_path, choice, LAST)
            print(found.stdout)
            assert found.returncode == 0


def schemathesis(api, folder, *options):
    command = [sys.executable, "-m", "schemathesis.cli", "run", str(api.base_url.join("/api/openapi.json")), *options]
    command += ["--header", f"Authorization: Bearer {api.token}", "--request-timeout", "120", "--no-color"]
    command += ["--seed", "1", "--max-examples", EXAMPLES, "--phases", PHASES, "--suppress-health-check", "all"]
    return subprocess.run(command, cwd=folder, env=environment(NO_PROXY="127.0.0.1"), capture_output=True, text=True)
