"""Playing the board games on an NVIDIA GPU. The rules are those of `board/`, compiled for it by `simd/gpu/`."""
