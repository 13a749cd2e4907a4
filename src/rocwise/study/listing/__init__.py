"""A table's columns, and the study that they suggest."""
