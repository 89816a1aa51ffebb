"""The benchmark of the built-in opponents, and the training of Morris's evaluation."""
