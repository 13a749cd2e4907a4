"""What can be drawn on a `Panel`: a module for each kind of plot."""
