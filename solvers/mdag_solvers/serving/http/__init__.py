"""The page and the HTTP API of `mdag serve`. These need the `web` extra."""
