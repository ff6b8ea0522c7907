"""Reads the configuration and wires adapters to the service."""
