"""Running tournaments. Pairing and standings are pure functions in `protocol.tournaments`."""
