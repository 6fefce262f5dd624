"""The parlor service: its tables, their referees, and how their changes are stored."""
