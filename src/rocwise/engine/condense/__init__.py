"""Smaller tallies: merged, bounded in memory, or thinned for drawing."""
