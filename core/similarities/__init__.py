"""Which sounds are close: similarities, maps, trees, biases and sensitivity."""
