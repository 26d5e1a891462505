"""Which reported rounds have been changed or deleted."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "revisions",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("game", "id")),
        sa.Column("turns", sa.JSON),
        sa.Column("is_erasure", sa.Boolean, nullable=False),
    )
