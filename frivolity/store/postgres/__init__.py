"""The same stores on PostgreSQL. Importing this needs the extra `frivolity[postgres]`."""

from frivolity.store.database import StoreError

try:
    import psycopg  # noqa: F401
except ImportError:
    raise StoreError("`database:` needs psycopg: pip install 'frivolity[postgres]'") from None
