"""The strategies that can play a seat: weights, plug-ins, networks, searches and the exact solver."""
