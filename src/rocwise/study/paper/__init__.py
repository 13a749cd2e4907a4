"""A study as a manuscript: its text, references, tables and figures."""
