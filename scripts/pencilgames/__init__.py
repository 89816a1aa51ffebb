"""Five pencil-and-paper games for the terminal: `protocol`, `server` and `client`."""

import os

# In a clone without symlinks, as on Windows, the three links here are files.
if os.path.isfile(os.path.join(__path__[0], "protocol")):
    __path__.append(os.path.dirname(os.path.dirname(__path__[0])))
