"""Bot players, and the processes in which they choose their moves."""
