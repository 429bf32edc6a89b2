"""What every agent is made of: its loop, its view of the conversation and the schemas of its tools."""
