"""The page of `serve`: its server, the work behind its three views, and in `static/` the files for the browser."""
