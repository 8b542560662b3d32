"""One game that people play or follow on a real board: its state, choices and saved file. It needs no terminal."""
