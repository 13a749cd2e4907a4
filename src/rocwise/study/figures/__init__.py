"""A study as still figures: which plots show it, and the sheet that holds them."""
