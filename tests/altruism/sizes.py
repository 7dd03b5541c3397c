"""Overrides with which the shared tests run this model's chapters."""

TINY = {"generations": 6, "population": 12, "cycles": 200}
CHANGED = {"mutation": 0.05}
