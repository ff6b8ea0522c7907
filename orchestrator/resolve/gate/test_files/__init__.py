"""Tells the test files of a patch (tests, their data, settings of checks, called scripts) from its source."""
