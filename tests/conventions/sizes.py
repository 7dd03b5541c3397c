TINY = {"agents": 14, "steps": 40}
CHANGED = {"urn_size": 10}
