"""The door: read, check and label the rows, once."""
