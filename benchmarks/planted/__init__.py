"""Seeded tables with and without planted patterns, and how the built-in analyst scores on them."""
