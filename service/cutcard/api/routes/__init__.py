"""The routes. Each module here has `routes`, a `Routes`, and is served by being here."""
