"""The terminal workbench: an interactive view of one session, drawn with Textual."""
