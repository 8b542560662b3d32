"""A toolkit for writing vector code with numba: lanes, structs and compiling. It knows nothing of any game."""
