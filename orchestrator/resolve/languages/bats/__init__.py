"""Shell programs that are tested with Bats."""
