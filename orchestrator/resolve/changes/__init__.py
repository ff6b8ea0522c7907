"""Works out what a diff changes: public names, imports and dependencies."""
