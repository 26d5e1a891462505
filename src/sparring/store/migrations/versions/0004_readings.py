"""A round's action units, apart from its result so that they can be erased, and what they add up to."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("rounds", sa.Column("readings", sa.JSON))
    op.add_column("rounds", sa.Column("expression", sa.JSON))
