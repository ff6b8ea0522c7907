"""What `resolve init` does: shows how a repository is read, tries its set-up, and has a model repair it."""
