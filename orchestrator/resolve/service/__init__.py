"""What interfaces can ask for: carry out a run, read stored runs, clean up."""
