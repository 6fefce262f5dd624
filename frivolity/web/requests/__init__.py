"""What a page can ask of the gateway, by subject. `dispatch` lists the modules."""
