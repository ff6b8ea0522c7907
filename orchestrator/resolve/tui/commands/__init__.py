"""The slash commands. `table.py` lists them; each is a function of the controller and the text after its name."""
