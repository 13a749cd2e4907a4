"""Tables that are not one row a case. Each shape is one step from its grid to a `Reshaped` one."""
