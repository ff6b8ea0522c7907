"""Removes what runs leave behind, and erases what a user deletes."""
