"""What `resolve mcp serve` offers to another agent."""
