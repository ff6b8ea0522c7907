"""Holds all that resolve knows of programming languages and their test runners.

Each language is a folder with a `Language` (see `base.py`), listed in `registry.py`. Each test runner is a `TestRunner`
(see `runner.py`), listed in `runner_registry.py`. Other packages ask the registries, and name no language themselves.
"""
