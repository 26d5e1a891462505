"""A player's choice of easy, normal or hard."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("preferences", sa.Column("challenge", sa.Text))
