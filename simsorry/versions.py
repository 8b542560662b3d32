"""What decides whether games and compiled code from elsewhere still serve."""

# Moves when a seed would give another game, and never for speed.
ENGINE_VERSION = 1

# By folder, the modules whose code or constants can end up in a kernel. A change in one starts a new cache.
# tests/kernel_sources.py works the same list out from the source, so a test fails if one is missing here.
KERNEL_MODULES = {
    "board": "actions generator guards moves options outcome pile places priorities records route tile tokens",
    "drivers": (
        "choosing dealing loop queues race scoring sorting step_scoring stepping tabulating tiles token_scoring watch"
    ),
    ".": "errors files inputs",
    "express": "kernel records",
    "learning": "gradient",
    "playing": "kind luck players records weights",
    "rules": "board cards settings",
    "strategies": "network_inputs network_kernels solver valued weighted",
    "simd": "*",
    "simd/cpu": "*",
}
# What is kept for a GPU depends on these as well.
GPU_MODULES = {"gpu": "*", "simd/gpu": "*"}
