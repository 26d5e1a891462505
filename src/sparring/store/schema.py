"""The tables as they are today. A change here needs a migration."""

import sqlalchemy as sa

metadata = sa.MetaData()


def _key() -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, primary_key=True) for name in ("game", "variant", "player")]


rounds = sa.Table(
    "rounds",
    metadata,
    *_key(),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("version", sa.Text, nullable=False),
    sa.Column("context", sa.Text),
    sa.Column("setup", sa.JSON, nullable=False),
    sa.Column("result", sa.JSON(none_as_null=True)),
    sa.Column("trace", sa.LargeBinary),  # Parquet
    sa.Column("opened_at", sa.DateTime, nullable=False, server_default=sa.func.now()),
)

snapshots = sa.Table(
    "snapshots",
    metadata,
    *_key(),
    sa.Column("maker", sa.Text, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("rehearsed", sa.Text, nullable=False),
    sa.Column("snapshot", sa.JSON, nullable=False),
)

preferences = sa.Table(
    "preferences",
    metadata,
    *_key(),
    sa.Column("catch_rate", sa.Float),
    sa.Column("frozen", sa.Boolean, nullable=False),
)
