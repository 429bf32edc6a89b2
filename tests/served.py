"""Real `factbound serve` and `factbound worker` processes on loopback, and a client of the API."""

import json
import os
import re
import subprocess
import time
from contextlib import contextmanager

import httpx
from scripted_team import command

TOKEN = "a-token-for-tests"
PATIENCE = 240
SETTING_PREFIXES = ("ANTHROPIC_", "AWS_", "FACTBOUND_", "LLAMA_", "LLAMACPP_", "OLLAMA_", "OPENAI_", "OTEL_")


def environment(**settings):
    """This process's, without the developer's own keys and servers."""
    return {name: value for name, value in os.environ.items() if not name.startswith(SETTING_PREFIXES)} | settings


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


@contextmanager
def running(*arguments, **settings):
    with subprocess.Popen(
        command(*arguments), env=environment(**settings), stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(20)
            finally:
                process.kill()


@contextmanager
def served(home, *options, **settings):
    with running("serve", "--port", 0, "--home", home, *options, **{"FACTBOUND_TOKEN": TOKEN, **settings}) as process:
        link = re.search(r"(http://\S+)/\?token=(\S+)", process.stdout.readline())
        assert link, "The server did not start."
        token = settings.get("FACTBOUND_TOKEN", TOKEN) or link[2]
        headers = {"Authorization": f"Bearer {token}"}
        with Api(base_url=link[1], headers=headers, timeout=PATIENCE, trust_env=False) as api:
            api.process, api.home, api.link, api.token = process, home, link[0], token
            yield api


class Api(httpx.Client):
    def do(self, method, path, body=None):
        response = self.request(method, f"/api/{path}", json=body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def upload(self, files):
        upload = self.do("POST", "uploads")["id"]
        for name, content in files.items():
            self.put(f"/api/uploads/{upload}/files/{name}", content=content).raise_for_status()
        return upload

    def start(self, files, **fields):
        return self.do("POST", "runs", {"upload": self.upload(files), **fields})["id"]

    def events(self, run, after=None):
        """Each event's fields, until the run rests."""
        response = self.get(f"/api/runs/{run}/events", headers={"Last-Event-ID": after} if after else {})
        assert response.headers["content-type"].startswith("text/event-stream")
        events = (dict(re.findall(r"^(\w+): (.*)", block, re.MULTILINE)) for block in response.text.split("\n\n"))
        return [{**event, "data": json.loads(event["data"])} for event in events if event]

    def settled(self, run):
        return self.events(run)[-1]["data"]

    def then(self, run, action, body=None):
        self.do("POST", f"runs/{run}/{action}", body)
        return self.settled(run)

    def page(self, run):
        return self.get(f"/api/runs/{run}/report.html").raise_for_status().text
