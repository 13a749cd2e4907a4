"""Where to cut, and what happens there."""
