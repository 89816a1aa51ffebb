"""What each request does. `router` has the table; the other modules are its handlers."""
