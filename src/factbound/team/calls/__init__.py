"""Calls to the providers: their clients, what a failure means, the meter and the journal."""
