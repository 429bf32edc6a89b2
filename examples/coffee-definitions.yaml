# A made-up roaster's own definitions. Every part is optional.
#
#   factbound report examples/coffee --definitions examples/coffee-definitions.yaml
#
# Saved as definitions.yaml beside the data, it needs no option.

measure: net_sales    # What a report is about: a metric below, or a column.
date: order_date      # The date that periods go by.

fiscal_year:
  starts: April
  named_by: start     # FY2025 runs from April 2025 to March 2026.

# SQL aggregates over one table. A formula can use the metrics above it.
metrics:
  gross_sales:
    formula: sum(revenue)
    unit: USD
  net_sales:          # Without returned orders, and without the 8% sales tax.
    formula: sum(revenue) FILTER (WHERE returned = 'no') / 1.08
    unit: USD
  gross_margin:
    formula: 1 - sum(cost) / gross_sales
    unit: "%"
  return_rate:
    formula: count(*) FILTER (WHERE returned = 'yes') / count(*)
    unit: "%"
    better: lower

# With no metric, a target is for the main measure.
targets:
  - {period: FY2025-Q1, value: 20000}
  - {period: FY2025-Q2, value: 25000}
  - {period: FY2025-Q3, value: 30000}
  - {period: FY2025-Q3, where: {channel: Mobile app}, value: 10000}
  - {period: FY2025-Q3, where: {channel: Marketplace}, value: 7000}
  - {period: FY2025, value: 100000}    # The data ends in December, so this is shown but not judged.
  - {metric: gross_margin, period: FY2025-Q3, value: 45%}
  - {metric: return_rate, period: FY2025-H1, value: 5%}

# Figures from elsewhere that the data must reproduce.
control_totals:
  - metric: gross_sales
    period: 2025-01 to 2025-09
    value: 73,082.25
    source: general ledger
  - metric: gross_sales     # This one does not match, to show what page one then says.
    period: FY2025-Q3
    value: 37,950
    tolerance: 0.5%
    source: general ledger
  - metric: rows
    period: 2025-01 to 2025-12
    value: 2500
    source: shop system

# What a report calls a metric or a column.
names:
  net_sales: {en: net sales, ko: 순매출}
  gross_sales: {en: gross sales, ko: 총매출}
  gross_margin: {en: gross margin, ko: 매출총이익률}
  return_rate: {en: return rate, ko: 반품률}
  channel: {en: sales channel, ko: 판매 채널}
  product: {ko: 상품}
  category: {ko: 상품군}
