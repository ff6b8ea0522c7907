"""The grammar of each command. Nothing here imports anything heavy, so that `--help` is instant."""
