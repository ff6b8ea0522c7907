"""The web workbench's terminal."""
