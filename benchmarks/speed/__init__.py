"""One module a topic. Each has `ROWS`, its default sizes, and `cases(rows)`."""
