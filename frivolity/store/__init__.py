"""What is kept in SQLite files, or in PostgreSQL."""
