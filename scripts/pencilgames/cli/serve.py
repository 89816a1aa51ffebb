"""`pencilgames serve`: the dedicated server."""
