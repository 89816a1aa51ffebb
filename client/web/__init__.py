"""The page for guests in a browser, and the process that serves it.

Each guest has a `BrowserInterface`, under the same menus and lobby as a terminal. Its screens are
trees of elements, whose changes go to the page over a WebSocket. The page's script applies them and
reports taps; it knows nothing of games.
"""
