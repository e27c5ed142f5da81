"""`evaluate` modules. `evaluate.load` copies each file elsewhere, so their imports are absolute."""
