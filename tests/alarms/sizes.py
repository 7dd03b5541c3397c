"""Parameters for the shared tests that run every chapter."""

TINY = {"generations": 3, "cycle_steps": 30, "min_fitness": 0}
CHANGED = {"speed": 0.6}
