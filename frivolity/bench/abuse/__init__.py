"""An ordinary game beside each misuse that the limits must absorb: `frivolity bench-abuse`."""
