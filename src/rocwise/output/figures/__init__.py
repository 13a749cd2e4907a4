"""Matplotlib figures. `rocwise.plot` is their public face, and `study` draws a whole analysis."""
