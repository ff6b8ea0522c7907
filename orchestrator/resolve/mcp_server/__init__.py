"""The MCP server of `resolve mcp serve`, through which another agent uses resolve."""
