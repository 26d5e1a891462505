"""Pools, tokens, turns, and round ids that need only be unique for one player."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    def key(*names: str) -> list[sa.Column[str]]:
        return [sa.Column(name, sa.Text, primary_key=True) for name in names]

    # SQLite leaves the constraint unnamed; this gives it PostgreSQL's name for it.
    with op.batch_alter_table("rounds", naming_convention={"uq": "rounds_%(column_0_name)s_key"}) as rounds:
        rounds.drop_constraint("rounds_id_key", type_="unique")
        rounds.add_column(sa.Column("coverage", sa.JSON))
        rounds.add_column(sa.Column("turn", sa.BigInteger))
    op.execute("UPDATE rounds SET turn = 0 WHERE result IS NOT NULL")
    op.add_column("snapshots", sa.Column("turn", sa.BigInteger, nullable=False, server_default="0"))
    op.create_index("rounds_by_id", "rounds", ["game", "variant", "player", "id"], unique=True)
    op.create_index("rounds_by_turn", "rounds", ["game", "variant", "turn"])
    op.create_index("snapshots_by_turn", "snapshots", ["game", "variant", "turn"])
    op.create_table(
        "pools",
        *key("game", "variant", "maker"),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("turn", sa.BigInteger, nullable=False),
        sa.Column("stale", sa.Boolean, nullable=False),
        sa.Column("snapshot", sa.JSON, nullable=False),
    )
    op.create_table("tokens", *key("game", "player"), sa.Column("digest", sa.Text, nullable=False))
