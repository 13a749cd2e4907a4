"""One module a topic. Each has `ROWS`, its default sizes, and `cases(rows)`.

`IN_PROCESS = False` says that other processes do the work, so that no memory is reported.
"""
