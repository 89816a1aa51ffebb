"""Where rooms, players and finished games are kept.

`base.Store` is the interface, and `sqlite` and `postgres` fill it in. The other modules hold the
queries, as functions of an open transaction that run on either.
"""
