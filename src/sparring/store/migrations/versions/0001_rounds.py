"""Rounds, snapshots and preferences."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    def key() -> list[sa.Column[str]]:
        return [sa.Column(name, sa.Text, primary_key=True) for name in ("game", "variant", "player")]

    op.create_table(
        "rounds",
        *key(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("context", sa.Text),
        sa.Column("setup", sa.JSON, nullable=False),
        sa.Column("result", sa.JSON),
        sa.Column("trace", sa.LargeBinary),
        sa.Column("opened_at", sa.DateTime, nullable=False, server_default=sa.func.now()),
    )
    op.create_table(
        "snapshots",
        *key(),
        sa.Column("maker", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("rehearsed", sa.Text, nullable=False),
        sa.Column("snapshot", sa.JSON, nullable=False),
    )
    op.create_table(
        "preferences",
        *key(),
        sa.Column("catch_rate", sa.Float),
        sa.Column("frozen", sa.Boolean, nullable=False),
    )
