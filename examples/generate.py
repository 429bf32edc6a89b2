"""Write the example data sets. Both businesses are made up, and the seeds are fixed.

Usage: python3 examples/generate.py [FOLDER]
"""

import csv
import json
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypeVar

Row = dict[str, Any]
Tables = dict[str, list[Row]]
T = TypeVar("T")


def pick(random: Random, weights: Mapping[T, float]) -> T:
    return random.choices(list(weights), list(weights.values()))[0]


def chance(random: Random, probability: float) -> bool:
    return random.random() < probability


def yes_no(value: bool) -> str:
    return "yes" if value else "no"


# A coffee roaster's orders


class Product(NamedTuple):
    name: str
    category: str
    price: float
    cost: float
    popularity: float
    return_rate: float = 0.015


PRODUCTS = [
    Product("House Blend", "Coffee beans", 17, 8.2, 24),
    Product("Espresso Blend", "Coffee beans", 18, 8.6, 17),
    Product("Ethiopia Guji", "Coffee beans", 23, 12.1, 12),
    Product("Colombia Huila", "Coffee beans", 21, 10.7, 10),
    Product("Decaf Blend", "Coffee beans", 19, 10.4, 5),
    Product("Cold Brew Concentrate", "Cold brew", 16, 6.3, 8),
    Product("Cold Brew Cans", "Cold brew", 26, 13.5, 6),
    Product("Pour-Over Kit", "Equipment", 44, 26, 4, return_rate=0.04),
    Product("Gooseneck Kettle", "Equipment", 68, 43, 3, return_rate=0.04),
    Product("Electric Grinder", "Equipment", 119, 81, 5, return_rate=0.26),  # It has a fault.
    Product("Tasting Box", "Gifts", 42, 19, 4),
    Product("Mug and Beans Set", "Gifts", 34, 15.5, 3),
]
# January to December: the shop peaks before the holidays, cold brew in summer, gifts in December.
DEMAND = [0.9, 0.85, 0.9, 0.9, 0.95, 0.95, 0.95, 0.9, 0.95, 1, 1.4, 1.55]
SEASONS = {
    "Cold brew": [0.3, 0.3, 0.5, 0.8, 1.5, 2.6, 3.1, 2.7, 1.3, 0.6, 0.3, 0.2],
    "Gifts": [0.5, 0.9, 0.5, 0.5, 0.9, 0.7, 0.4, 0.4, 0.5, 0.8, 2.4, 4.5],
}
REGIONS = {"West": 34, "Northeast": 27, "South": 22, "Midwest": 17}
COFFEE_COLUMNS = {
    "order_date": "Day the order was placed (YYYY-MM-DD). The file covers all of 2025.",
    "order_id": "Order number. Each row is one order, of one product.",
    "customer_id": "Customer number. A customer can order many times.",
    "channel": "Where the order was placed: Website, Mobile app, or Marketplace (a third party's site).",
    "region": "The customer's region of the United States.",
    "category": "Product category.",
    "product": "Product ordered.",
    "quantity": "Units ordered.",
    "discount_rate": "Discount off the list price, as a fraction: 0.15 means 15% off.",
    "revenue": "Amount paid for the order after the discount, in US dollars (USD). Refunds are not deducted.",
    "cost": "Cost of the goods in the order, in US dollars (USD). Revenue minus cost is gross profit.",
    "returned": "Whether the order was sent back for a full refund: yes or no.",
    "payment_method": "How the customer paid.",
    "carrier": "Company that delivered the order.",
}


def coffee(random: Random) -> Tables:
    year = [date(2025, 1, 1) + timedelta(offset) for offset in range(365)]
    days = sorted(random.choices(year, [DEMAND[day.month - 1] for day in year], k=2500))
    customers: list[Row] = []
    loyalty: list[float] = []
    orders = []
    for number, day in enumerate(days, start=10001):
        if not chance(random, min(0.62, len(customers) / 400)):
            customer = {"id": f"C{len(customers) + 1:04}", "region": pick(random, REGIONS)}
            customers.append(customer)
            loyalty.append(random.lognormvariate(0, 1))
        else:
            customer = random.choices(customers, loyalty)[0]
        orders.append(order(random, number, day, customer))
    return {"orders": orders}


def order(random: Random, number: int, day: date, customer: Row) -> Row:
    # The app takes over from the marketplace as the year goes on.
    channel = pick(random, {"Website": 46, "Mobile app": 7 + 2.8 * day.month, "Marketplace": 47 - 2.8 * day.month})
    product = pick(random, {item: popularity(item, day) for item in PRODUCTS})
    quantities = {1: 94, 2: 6} if product.category == "Equipment" else {1: 46, 2: 30, 3: 12, 4: 7, 6: 3.5, 12: 1.5}
    quantity = pick(random, quantities)
    discount = pick(random, discounts(day, channel))
    return {
        "order_date": day,
        "order_id": f"O{number}",
        "customer_id": customer["id"],
        "channel": channel,
        "region": customer["region"],
        "category": product.category,
        "product": product.name,
        "quantity": quantity,
        "discount_rate": f"{discount:.2f}",
        "revenue": f"{quantity * product.price * (1 - discount):.2f}",
        "cost": f"{quantity * product.cost * random.lognormvariate(0, 0.04):.2f}",
        "returned": yes_no(chance(random, product.return_rate)),
        # Like the region, these two have no bearing on anything.
        "payment_method": pick(random, {"Card": 62, "Digital wallet": 30, "Bank transfer": 8}),
        "carrier": pick(random, {"Parcelway": 45, "Swiftpost": 35, "Bluevan": 20}),
    }


def popularity(product: Product, day: date) -> float:
    season = SEASONS.get(product.category)
    return product.popularity * (season[day.month - 1] if season else 1)


def discounts(day: date, channel: str) -> dict[float, float]:
    """Deep in the holiday sale and frequent on the marketplace. They do not make an order any larger."""
    if date(2025, 11, 10) <= day <= date(2025, 12, 14):
        return {0: 12, 0.2: 30, 0.25: 30, 0.3: 28}
    if channel == "Marketplace":
        return {0: 45, 0.1: 25, 0.15: 20, 0.2: 10}
    return {0: 80, 0.1: 15, 0.15: 5}


# A software company's subscriptions


class Plan(NamedTuple):
    id: str
    name: str
    seat_price: int
    typical_seats: int
    popularity: float
    risk: float


PLANS = [
    Plan("P1", "Starter", 12, 3, 48, 1.5),
    Plan("P2", "Team", 20, 8, 37, 1),
    Plan("P3", "Business", 32, 20, 15, 0.55),
]
MONTHS = [date(year, month, 1) for year in (2024, 2025) for month in range(1, 13)]
LAST_DAY = date(2025, 12, 31)
SLOW_HOURS = 48
SUBSCRIPTION_COLUMNS = {
    "plan_id": "Plan number. Joins customers to plans. Customers do not change plans.",
    "plan": "The plan's title.",
    "seat_price": "List price of one seat for one month, in US dollars (USD).",
    "customer_id": "Customer number. Joins invoices and tickets to customers. Each customer is a company.",
    "signup_date": "Day the subscription began (YYYY-MM-DD). The data covers 2024 and 2025.",
    "seats": "Seats that the customer pays for.",
    "acquisition_channel": "How the customer was won.",
    "onboarded": "Whether the customer finished the guided set-up in its first week: yes or no.",
    "industry": "The customer's industry.",
    "region": "The customer's region.",
    "churn_date": "Day the subscription ended. Empty if it was still active on 2025-12-31.",
    "invoice_id": "Invoice number. A customer gets one invoice at the start of each month of its subscription.",
    "invoice_date": "Day the invoice was issued.",
    "amount": "Amount invoiced, in US dollars (USD). Customers won by a promotion pay half for three months.",
    "paid_late": "Whether the invoice was paid after its due date: yes or no.",
    "ticket_id": "Support ticket number.",
    "opened_date": "Day the ticket was opened.",
    "topic": "What the ticket was about.",
    "resolution_hours": "Hours from opening the ticket to resolving it.",
}


@dataclass(frozen=True)
class Account:
    id: str
    signup: date
    plan: Plan
    seats: int
    channel: str
    onboarded: bool


def subscriptions(random: Random) -> Tables:
    months = random.choices(MONTHS, [20 + index for index in range(len(MONTHS))], k=700)
    signups = sorted(month.replace(day=random.randint(1, 28)) for month in months)
    customers: list[Row] = []
    invoices: list[Row] = []
    tickets: list[Row] = []
    for number, signup in enumerate(signups, start=1):
        account = new_account(random, number, signup)
        customers.append(customer_row(random, account, churn=subscribe(random, account, invoices, tickets)))
    return {
        "plans": [{"plan_id": plan.id, "plan": plan.name, "seat_price": plan.seat_price} for plan in PLANS],
        "customers": customers,
        "invoices": numbered(invoices, "invoice_id", by="invoice_date"),
        "tickets": numbered(tickets, "ticket_id", by="opened_date"),
    }


def new_account(random: Random, number: int, signup: date) -> Account:
    plan = pick(random, {plan: plan.popularity for plan in PLANS})
    seats = max(1, round(plan.typical_seats * random.lognormvariate(0, 0.5)))
    channel = pick(random, {"Search": 34, "Referral": 22, "Sales team": 18, "Promotion": 26})
    return Account(f"C{number:04}", signup, plan, seats, channel, onboarded=chance(random, 0.62))


def customer_row(random: Random, account: Account, churn: date | None) -> Row:
    return {
        "customer_id": account.id,
        "signup_date": account.signup,
        "plan_id": account.plan.id,
        "seats": account.seats,
        "acquisition_channel": account.channel,
        "onboarded": yes_no(account.onboarded),
        # These two have no bearing on anything.
        "industry": random.choice(["Retail", "Education", "Health care", "Construction", "Consulting"]),
        "region": pick(random, {"North America": 52, "Europe": 31, "Asia-Pacific": 17}),
        "churn_date": churn,
    }


def subscribe(random: Random, account: Account, invoices: list[Row], tickets: list[Row]) -> date | None:
    """Add the account's invoices and tickets month by month, and return the day on which it left, if it did."""
    billing_days = [month.replace(day=account.signup.day) for month in MONTHS if month >= account.signup.replace(day=1)]
    let_down = False
    for age, day in enumerate(billing_days):
        if age and chance(random, churn_risk(account, age, let_down)):
            return day
        invoices.append(invoice(random, account, age, day))
        for ticket in month_of_tickets(random, account, day):
            tickets.append(ticket)
            let_down |= ticket["resolution_hours"] > SLOW_HOURS
    return None


def churn_risk(account: Account, age: int, let_down: bool) -> float:
    """The chance of leaving at a renewal. Industry, region and late payment play no part."""
    first_full_price_month = account.channel == "Promotion" and age == 3
    risk = 0.014 * account.plan.risk * (1 if account.onboarded else 2.6) * (3.2 if let_down else 1)
    return risk + (0.22 if first_full_price_month else 0)


def invoice(random: Random, account: Account, age: int, day: date) -> Row:
    share = 0.5 if account.channel == "Promotion" and age < 3 else 1
    return {
        "customer_id": account.id,
        "invoice_date": day,
        "amount": f"{account.seats * account.plan.seat_price * share:.2f}",
        "paid_late": yes_no(chance(random, 0.07)),
    }


def month_of_tickets(random: Random, account: Account, start: date) -> Iterator[Row]:
    while chance(random, 0.22):
        topic = pick(random, {"How-to": 38, "Billing": 20, "Bug": 22, "Integration": 20})
        opened = start + timedelta(random.randint(0, 27))
        hours = {"Bug": 16, "Integration": 44}.get(topic, 6) * random.lognormvariate(0, 0.8)
        if opened <= LAST_DAY:
            yield {
                "customer_id": account.id,
                "opened_date": opened,
                "topic": topic,
                "resolution_hours": round(hours, 1),
            }


def numbered(rows: list[Row], column: str, by: str) -> list[Row]:
    ordered = sorted(rows, key=lambda row: row[by])
    return [{column: f"{column[0].upper()}{number:05}", **row} for number, row in enumerate(ordered, start=1)]


# Writing


def write(folder: Path, tables: Tables, columns: dict[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
    definitions = [{"column_name": name, "column_desc": description} for name, description in columns.items()]
    text = json.dumps(definitions, indent=2) + "\n"
    (folder / "column_definitions.json").write_text(text, encoding="utf-8", newline="\n")


def main(folder: Path) -> None:
    write(folder / "coffee", coffee(Random(1)), COFFEE_COLUMNS)
    write(folder / "subscriptions", subscriptions(Random(1)), SUBSCRIPTION_COLUMNS)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
