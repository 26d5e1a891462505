"""The participants of studies."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "participants",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("study", "id")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("cohort", "version", "code", "group")),
        sa.Column("outside_id", sa.Text),
        sa.Column("order", sa.Integer),
        sa.Column("step", sa.Integer, nullable=False),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("link", "steps", "answers")),
        *(sa.Column(name, sa.Double, nullable=False) for name in ("consented_at", "held_until")),
        sa.Column("finished_at", sa.Double),
    )
    op.create_index(
        "participants_by_outside_id", "participants", ["study", "cohort", "outside_id"], unique=True
    )
