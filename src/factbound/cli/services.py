"""The commands that keep running."""

from typing import Annotated, Any

from typer import Argument, Option, Typer

import factbound
from factbound.cli import streams
from factbound.cli.flags import MODELLING, taking

app = Typer()
HomeFolder = Annotated[str, Option(metavar="DIR", help="Where uploads, runs and the queue are kept.")]
Host = Annotated[str, Option(metavar="ADDRESS", help="The address to listen on.")]
DEFAULT_HOME = "~/.factbound"


@app.command()
@taking(MODELLING)
def serve(
    host: Host = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", help="The port, or 0 for any free one.")] = 8000,
    home: HomeFolder = DEFAULT_HOME,
    jobs: Annotated[int, Option(metavar="N", min=0, help="How many runs work at once. With 0, only workers do.")] = 2,
    allow_host: Annotated[list[str] | None, Option(metavar="NAME", help="Another name for this server.")] = None,
    max_upload_mb: Annotated[int, Option(metavar="N", min=1, help="The largest file that can be sent.")] = 1024,
    **options: Any,
) -> None:
    """Serve the web app and the HTTP API."""
    options |= {"allow_hosts": allow_host or (), "announce": lambda link: streams.show(f"Factbound is at {link}")}
    factbound.serve(host=host, port=port, home=home, jobs=jobs, max_upload_mb=max_upload_mb, **options)


@app.command()
def worker(
    home: HomeFolder = DEFAULT_HOME,
    name: Annotated[
        str | None, Option(metavar="TEXT", help="Unique, and the same after a restart. The default is the host's.")
    ] = None,
    jobs: Annotated[int, Option(metavar="N", min=1, help="How many runs work at once.")] = 2,
) -> None:
    """Work through the queue that FACTBOUND_QUEUE_URL names."""
    factbound.worker(home=home, name=name, jobs=jobs)


@app.command()
@taking(MODELLING)
def mcp(
    folders: Annotated[list[str] | None, Argument(metavar="FOLDER", hidden=True)] = None,
    **options: Any,
) -> None:
    """Serve MCP on standard input and output. The tools reach only the folders named, or the current one."""
    factbound.mcp(folders or (), **options)


@app.command()
@taking(MODELLING)
def agentcore(
    host: Host = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="The port.")] = 8080,
    **options: Any,
) -> None:
    """Serve reports as an agent of Bedrock AgentCore Runtime."""
    factbound.agentcore(host=host, port=port, **options)
