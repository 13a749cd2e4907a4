"""How sure the whole curve is, and its smooth form."""
