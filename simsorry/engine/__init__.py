"""Private. The jitted engine: every rule of play is written here, once."""

# Moves when a seed would give another game, and never for speed.
ENGINE_VERSION = 1
