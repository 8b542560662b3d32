"""This package has a view for each type of result, which says how to show it. `render/registry.py` lists them."""
