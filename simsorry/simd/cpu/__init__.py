"""How lanes, structs and rows are compiled for a processor, where a tile fills a vector register."""
