"""Transport alone: HTTP, the socket, cookies, files and the pages."""
