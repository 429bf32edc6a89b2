"""The team of model agents."""
