"""Go, with its modules and `go test`."""
