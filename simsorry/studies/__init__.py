"""Measures and judges rules, positions and games, for commands such as `advise`, `design` and `report`."""
