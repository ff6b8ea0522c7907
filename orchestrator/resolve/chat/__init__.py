"""Questions about a tree, put to a role that only reads, and the edits that it may propose."""
