import os
from contextlib import ExitStack

import pytest
from model_server import DUMMY_AWS_KEYS, ModelServer
from served import SETTING_PREFIXES
from shop import write_shop

import factbound


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path_factory):
    """Keep the developer's own keys, servers and settings out of every test."""
    for variable in [name for name in os.environ if name.startswith(SETTING_PREFIXES)]:
        monkeypatch.delenv(variable)
    config = tmp_path_factory.mktemp("config")
    settings = {
        **DUMMY_AWS_KEYS,
        "AWS_CONFIG_FILE": config / "aws-config",
        "AWS_SHARED_CREDENTIALS_FILE": config / "aws-credentials",
        "XDG_CONFIG_HOME": config,
    }
    for variable, value in settings.items():
        monkeypatch.setenv(variable, str(value))


@pytest.fixture
def model_server(monkeypatch):
    """`model_server(answer)` starts a server and points every provider at it."""
    with ExitStack() as servers:

        def start(answer):
            server = servers.enter_context(ModelServer(answer))
            for variable, value in server.env.items():
                monkeypatch.setenv(variable, value)
            return server

        yield start


@pytest.fixture
def shop(tmp_path):
    return write_shop(tmp_path / "shop")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def run_team(model_server, shop, out, monkeypatch):
    """`run_team(team(...))` makes a report on the shop. `run_team.server` holds the requests, even after a failure."""
    monkeypatch.setattr("factbound.team.calls.gateway.FIRST_WAIT", 0.001)

    def run(answer, request="How are sales?", data=shop, **options):
        run.server = model_server(answer)
        factbound.report(data, request, out=out, **{"model": "openai:test", "yes": True, **options})
        return run.server

    return run
