"""Links, Jabber-RPC, discovery and rooms. The only package that knows wokkel or XML."""
