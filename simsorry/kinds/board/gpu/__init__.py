"""Playing the board games on an NVIDIA GPU. The rules are those of `../rules/`, compiled for it by `simd/gpu/`."""
