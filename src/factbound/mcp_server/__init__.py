"""The commands as MCP tools: a thin face on the Python API. `factbound.mcp` is the function that serves them."""
