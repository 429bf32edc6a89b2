"""The standard analyses. Each is a function from a study to leads: to add one, write it and list it here.

An analysis that claims patterns names its share of the allowance for a false claim. The shares add up to 1.
"""

from factbound.survey.playbook import (
    departures,
    flaws,
    groups,
    oddities,
    payback,
    periods,
    relations,
    repeats,
    seasons,
    shapes,
    shares,
    trends,
)

_IN_ORDER = (payback, periods, trends, seasons, departures, groups, shares, relations, repeats, oddities, flaws, shapes)
ANALYSES = tuple(module.leads for module in _IN_ORDER)
