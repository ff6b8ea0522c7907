"""Tells the judges of a patch (tests, their data, runner settings, called scripts) from its source."""
