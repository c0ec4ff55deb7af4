"""Django's SQLite backend, with a pool of connections such as PostgreSQL's has."""
