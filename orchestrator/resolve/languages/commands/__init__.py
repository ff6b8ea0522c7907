"""Works out which commands a shell script or a make goal would run, without running anything."""
