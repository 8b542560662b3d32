"""Everything that can sit in a seat: weights, plug-ins, networks, search and the solver."""
