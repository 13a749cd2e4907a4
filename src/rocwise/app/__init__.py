"""The app: a page, served from this computer, that takes a table to a paper through `analyze`."""
