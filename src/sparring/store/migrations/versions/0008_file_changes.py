"""When each game's file changed, and an index of the rounds that have no result."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "file_changes",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("game", "variant")),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("says", sa.Text, nullable=False),
        sa.Column("outline", sa.JSON, nullable=False),
    )
    is_open = sa.text("result IS NULL")
    op.create_index(
        "rounds_still_open",
        "rounds",
        ["game", "variant", "opened_at"],
        postgresql_where=is_open,
        sqlite_where=is_open,
    )
