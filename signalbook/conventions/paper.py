"""The published numbers that the chapters show beside ours."""

RUNS = 10
SETTLED_STEP = 1000  # from which the paper's values are said to hold
SUCCESS_BAND, CONVENTIONS_BAND = (0.8, 0.9), (20, 30)
