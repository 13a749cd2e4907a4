"""The forms. They derive from the options, and turn what is chosen back into those."""
