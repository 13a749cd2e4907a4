"""A study as a document, a record, a figure and a page."""
