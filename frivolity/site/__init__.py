"""The application, by feature. Nothing here knows HTTP: `site.py` wires it for any door."""
