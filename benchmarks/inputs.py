"""Seeded inputs of any size, written by DuckDB."""

from pathlib import Path

import duckdb
import openpyxl

from factbound.data.sql import literal

# Ten columns, with a weekly cycle, a dearer region and skewed amounts, so that a report has findings to write.
ORDERS = """
    SELECT 100000 + i AS order_id, order_date, 'C' || hash(i, 1) % ({rows} // 8 + 1) AS customer_id,
        ['North', 'South', 'East', 'West', 'Central'][1 + (hash(i, 2) % 5)::INTEGER] AS region,
        ['web', 'web', 'app', 'store'][1 + (hash(i, 3) % 4)::INTEGER] AS channel,
        'Product ' || (200 * pow(hash(i, 4) % 1000 / 1000, 2))::INTEGER AS product,
        1 + hash(i, 5) % 6 AS quantity, hash(i, 6) % 4 * 5 / 100 AS discount,
        (quantity * (1 - discount) * exp(2 + hash(i, 7) % 1000 / 400) * if(region = 'West', 1.3, 1)
            * if(dayofweek(order_date) = 6, 1.4, 1))::DECIMAL(12, 2) AS amount,
        hash(i, 8) % 100 < if(channel = 'app', 12, 5) AS returned
    FROM (SELECT i, DATE '2024-01-01' + (hash(i) % 730)::INTEGER AS order_date
        FROM range({first}, {first} + {rows}) t(i))"""


def write(query: str, file: Path) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    with duckdb.connect() as con:
        con.execute(f"SET enable_progress_bar = false; COPY ({query}) TO {literal(file)}")
    return file


def long(folder: Path, rows: int) -> Path:
    return write(ORDERS.format(first=0, rows=rows), folder / "orders.csv")


def trips(folder: Path, rows: int) -> Path:
    """Ten other columns: times of day, a label with thousands of values, several measures and some empty cells."""
    query = f"""
        SELECT TIMESTAMP '2025-01-01' + INTERVAL (i * 31536000 // {rows}) SECOND AS started_at,
            'Driver ' || hash(i, 11) % 4000 AS driver,
            'Zone ' || (60 * pow(hash(i, 12) % 1000 / 1000, 3))::INTEGER AS zone,
            ['card', 'card', 'cash', 'wallet'][1 + (hash(i, 13) % 4)::INTEGER] AS payment,
            1 + hash(i, 14) % 4 AS passengers, round(exp(hash(i, 15) % 3000 / 1000), 2) AS distance_km,
            round(3 + distance_km * (1.5 + hash(i, 16) % 100 / 80), 1) AS minutes,
            round(2.5 + distance_km * 1.2 + minutes * if(started_at < DATE '2025-08-01', 0.3, 0.42), 2) AS fare,
            round(if(payment = 'cash', 0, fare * (hash(i, 17) % 25) / 100), 2) AS tip,
            if(hash(i, 18) % 5 = 0, NULL, 1 + hash(i, 19) % 5) AS rating
        FROM range({rows}) t(i)"""
    return write(query, folder / "trips.csv")


def wide(folder: Path, columns: int) -> Path:
    """Machines' readings and states over 5,000 hours."""
    kinds = (
        "round(50 + hash(i, {n}) % 1000 / 37, 2) AS sensor_{n}",
        "hash(i, {n}) % 40 AS cycles_{n}",
        "['idle', 'running', 'fault'][1 + (hash(i, {n}) % 3)::INTEGER] AS state_{n}",
    )
    values = ", ".join(kinds[n % 3].format(n=n) for n in range(columns - 1))
    query = f"SELECT TIMESTAMP '2025-01-01' + INTERVAL (i) HOUR AS read_at, {values} FROM range(5000) t(i)"
    return write(query, folder / "readings.csv")


def text_heavy(folder: Path, rows: int) -> Path:
    """Reviews of about 700 characters, some with an address in them, beside personal columns."""
    words = "late parcel arrived broken kind staff refund quick colour wrong size lovely again never box price"
    query = f"""
        SELECT i AS review_id, DATE '2025-01-01' + (hash(i) % 365)::INTEGER AS posted,
            'user' || hash(i, 1) % ({rows} // 3) || '@example.com' AS email, 1 + hash(i, 2) % 5 AS stars,
            array_to_string([{words.split()}[1 + (hash(i, n) % 16)::INTEGER] FOR n IN range(110)], ' ')
                || if(i % 50 = 0, ', write to ' || email, '.') AS review
        FROM range({rows}) t(i)"""
    return write(query, folder / "reviews.csv")


def many_files(folder: Path, files: int) -> Path:
    for n in range(files):
        write(ORDERS.format(first=n * 2000, rows=2000), folder / f"orders_{n:03}.csv")
    return folder


def workbook(folder: Path, rows: int) -> Path:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("orders")
    with duckdb.connect() as con:
        orders = con.sql(ORDERS.format(first=0, rows=rows))
        for row in (orders.columns, *orders.fetchall()):
            sheet.append(row)
    folder.mkdir(parents=True, exist_ok=True)
    book.save(folder / "orders.xlsx")
    return folder / "orders.xlsx"
