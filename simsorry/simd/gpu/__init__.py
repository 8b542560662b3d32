"""How lanes, structs and rows are compiled for a GPU, where each thread holds a tile of four games."""
