"""Alembic runs this, inside the transaction that `Store` opens."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
