"""Real PostgreSQL and Spark Connect servers on loopback, each in a folder of its own that is removed afterwards."""

import importlib.util
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import duckdb
import psycopg
import pytest

PASSWORD = "s3cret-Passw0rd"
SPARK_SETTINGS = {
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "768m",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m",
    "spark.ui.enabled": "false",
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.shuffle.partitions": "1",
    # On tables this small, planning and compiling take far longer than running.
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.artifact.isolation.enabled": "false",
}


def missing(what):
    if os.environ.get("REQUIRE_DATABASE_SERVERS"):
        pytest.fail(f"{what} is needed here.")
    pytest.skip(f"{what} is not installed. .ci/run installs it and runs these tests.")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(command, folder, is_ready, **options):
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, **options)
    try:
        deadline = time.monotonic() + 180
        while not is_ready():
            assert process.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()[-2000:]
            time.sleep(0.1)
        yield
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


class Postgres:
    name = "postgres"

    def __init__(self):
        self.port = free_port()
        self.root = f"postgresql://analyst:{PASSWORD}@127.0.0.1:{self.port}/postgres"

    def url(self, schema, **options):
        return self.root + "?" + "&".join(f"{k}={v}" for k, v in {"schema": schema, **options}.items())

    def run(self, sql):
        with psycopg.connect(self.root, autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def put(self, schema, name, relation):
        types = (str(kind).replace("DOUBLE", "FLOAT8") for kind in relation.types)
        columns = ", ".join(f'"{column}" {kind}' for column, kind in zip(relation.columns, types, strict=True))
        self.run(f'CREATE SCHEMA IF NOT EXISTS {schema}; DROP TABLE IF EXISTS {schema}."{name}"')
        self.run(f'CREATE TABLE {schema}."{name}" ({columns})')
        with psycopg.connect(self.root) as con, con.cursor().copy(f'COPY {schema}."{name}" FROM STDIN') as copy:
            for row in relation.fetchall():
                copy.write_row(row)

    def is_ready(self):
        try:
            return bool(self.run("SELECT 1"))
        except psycopg.OperationalError:
            return False


@contextmanager
def postgres():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        missing("PostgreSQL")
    # PostgreSQL will not run as root.
    owner = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name:
        folder, server = Path(name), Postgres()
        (folder / "password").write_text(PASSWORD)
        if owner:
            shutil.chown(folder, **owner)
        # An English collation, as most databases have, sorts text otherwise than DuckDB does.
        setup = "-D data -U analyst --pwfile=password -A scram-sha-256 -E UTF8 --no-sync --no-locale"
        english = "--locale-provider=icu --icu-locale=en-US"
        subprocess.run([initdb, *setup.split(), *english.split()], cwd=folder, check=True, capture_output=True, **owner)
        options = f"-D data -h 127.0.0.1 -p {server.port} -F -c unix_socket_directories= -c TimeZone=Asia/Seoul"
        with serving(
            [Path(initdb).resolve().with_name("postgres"), *options.split()], folder, server.is_ready, **owner
        ):
            yield server


class Spark:
    name = "spark"

    def __init__(self, folder):
        self.port, self.folder, self.session = free_port(), folder, None
        self.root = f"sc://127.0.0.1:{self.port}"

    def url(self, schema, **options):
        return self.root + "/;" + ";".join(f"{k}={v}" for k, v in {"schema": schema, **options}.items())

    def run(self, sql):
        from pyspark.sql.connect.session import SparkSession

        self.session = self.session or SparkSession(self.root)
        return self.session.sql(sql).collect()

    def put(self, schema, name, relation):
        file = Path(tempfile.mkdtemp(dir=self.folder), "rows.parquet")
        relation.to_parquet(str(file))
        self.run(f"CREATE SCHEMA IF NOT EXISTS {schema}")
        self.run(f"DROP TABLE IF EXISTS {schema}.{name}")
        self.run(f"CREATE TABLE {schema}.{name} USING parquet LOCATION '{file.parent}'")

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@contextmanager
def spark():
    client = importlib.util.find_spec("pyspark")
    submit = client and Path(os.environ.get("SPARK_HOME") or Path(client.origin).parent, "bin", "spark-submit")
    if not (submit and submit.exists() and shutil.which("java")):
        missing("Spark, with Java,")
    with tempfile.TemporaryDirectory() as name:
        server = Spark(Path(name))
        settings = {**SPARK_SETTINGS, "spark.connect.grpc.binding.port": server.port, "spark.local.dir": name}
        command = ["bash", submit, "--master", "local[1]"]
        command += [part for setting in settings.items() for part in ("--conf", "{}={}".format(*setting))]
        command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
        environment = {**os.environ, "SPARK_HOME": str(submit.parent.parent), "SPARK_LOCAL_IP": "127.0.0.1"}
        with serving(command, server.folder, server.is_ready, env=environment):
            try:
                yield server
            finally:
                if server.session:
                    server.session.stop()


def copy_tables(dataset, server, schema):
    """Puts the tables that were read from files on the server, with the same types."""
    with duckdb.connect(dataset.database, read_only=True) as con:
        for table in dataset.profile.tables:
            server.put(schema, table.name, con.sql(f'FROM "{table.name}"'))
    return server.url(schema)
