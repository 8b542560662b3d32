"""What decides whether games and compiled code from elsewhere still serve."""

# Moves when a seed would give another game, and never for speed.
ENGINE_VERSION = 1

# The packages whose code or constants can end up in a kernel. A change in one starts a new cache.
COMPILED_PACKAGES = ("simd", "simd/cpu", "rules", "playing", "board", "drivers", "express", "strategies", "learning")
# The GPU's kernels can hold code from these as well.
GPU_PACKAGES = ("simd/gpu", "gpu")
