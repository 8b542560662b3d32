"""One view for each kind of result. `render/registry.py` lists them."""
