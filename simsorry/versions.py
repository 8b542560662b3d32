"""What decides whether games and compiled code from elsewhere still serve."""

# Moves when a seed would give another game, and never for speed.
ENGINE_VERSION = 1

# The packages whose code or constants can end up in a kernel. A change in one starts a new cache.
COMPILED_PACKAGES = ("simd", "rules", "playing", "board", "drivers", "express", "strategies", "learning")
