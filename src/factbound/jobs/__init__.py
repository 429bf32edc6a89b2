"""Runs as durable jobs in a home folder that a server and its workers share."""
