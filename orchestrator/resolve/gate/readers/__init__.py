"""Each reader turns what one kind of test runner printed or wrote into a `Report`."""
