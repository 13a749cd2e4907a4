"""Weak slices: where a score ranks worse than its own values lead one to expect."""
