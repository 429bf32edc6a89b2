"""The tools that several agents share."""
