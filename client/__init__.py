"""Everything on the player's side."""
