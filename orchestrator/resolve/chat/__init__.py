"""Chats: questions about a folder or a workspace, answered by a role that only reads and may propose edits."""
