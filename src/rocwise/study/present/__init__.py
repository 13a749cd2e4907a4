"""A study as a document, a record and a page."""
