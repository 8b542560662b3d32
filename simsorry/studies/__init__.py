"""Questions about the rules and about positions. They compute findings, which `render` puts into sentences."""
