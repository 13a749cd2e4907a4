"""Rows that are seen once: in batches, or with no sort."""
