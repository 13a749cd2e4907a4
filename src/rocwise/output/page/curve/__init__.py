"""One curve of a live figure: its axes, its lines, and the text at each threshold."""
