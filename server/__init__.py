"""The authority: rooms, the lobby, connections and the store."""
