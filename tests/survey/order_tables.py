"""A table of orders with no pattern, and a way to plant one."""

import numpy as np
import pandas as pd


def orders(seed=0, rows=900, days=180, start="2024-01-01"):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "order_date": pd.Timestamp(start) + pd.to_timedelta(rng.integers(days, size=rows), unit="D"),
            "region": rng.choice(["North", "South", "East", "West"], rows),
            "channel": rng.choice(["Web", "Shop", "Phone"], rows),
            "postal_code": rng.integers(10_000, 99_999, rows),
            "revenue": rng.lognormal(4, 0.5, rows).round(2),
        }
    )


def lifted(table, region, by=1.6):
    return table.assign(revenue=table.revenue * np.where(table.region == region, by, 1))
