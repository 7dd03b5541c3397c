TINY = {"agents": 12, "rounds": 300}
CHANGED = {"strategy_speed": 5}
