"""The rules of the board games as compiled code. Each rule is written once, for the processor and the GPU alike."""
