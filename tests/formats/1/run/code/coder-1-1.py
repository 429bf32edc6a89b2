track_calculation("middle", float(table("orders").amount.median()), "Median order amount")
