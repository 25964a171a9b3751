"""Measurements, each one command. They are not tests."""
