"""The Textual widgets of the terminal workbench."""
