"""Kills commands and fills the disk under them, at seeded points, and checks that each run comes back. Linux only."""
