"""Saves: an append-only log in one flash sector. Only `store` and its encoders stay loaded."""
