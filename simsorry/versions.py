"""What decides whether saved games and cached compiled code can still be used by this copy of simsorry."""

# Raise this when a seed would give another game than before, and never for a change that only affects speed.
ENGINE_VERSION = 1

# These are the modules, by folder, whose code or constants can end up in a kernel. A change in one starts a new cache.
# tests/kernel_sources.py works the same list out from the source, so a test fails if one is missing here.
KERNEL_MODULES = {
    ".": "context errors files inputs own_game",
    "core": "game_kind luck phrases players records seats settings weights",
    "kinds/board/engine": (
        "choosing dealing distance_scoring effect_scoring loop pawn_worth queues race scoring sorting "
        "stack_scoring stepping tabulating token_scoring transposing watch"
    ),
    "kinds/board/rules": (
        "actions bumping counts deeds dice effects extra_rolls finishing generator guards moves options outcome pile "
        "priorities progress records route stacks standing steps tile tokens turn_start"
    ),
    "kinds/board/settings": "board cards effects house_rules inventions",
    "kinds/express": "rules ruleset",
    "learning": "gradient",
    "simd": "*",
    "simd/cpu": "*",
    "small_game_driver": "choosing file_code game_code game_files guarded_loops loop plain_code records turns window",
    "strategies": "network_inputs network_kernels solver valued weighted",
}
# The code that is cached for a GPU depends on these modules as well.
GPU_MODULES = {"kinds/board/gpu": "*", "simd/gpu": "*"}
