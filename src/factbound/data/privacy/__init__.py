"""Finds personal values and replaces them with pseudonyms."""
