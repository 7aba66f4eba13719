"""Work that is done once, before any runtime process is forked. It leaves no thread behind."""

import anyio
import openai
import psycopg
from dbos import run_dbos_database_migrations

from .store import TABLES


def prepare(database_url: str) -> None:
    run_dbos_database_migrations(database_url)
    with psycopg.connect(database_url, autocommit=True) as connection:
        connection.execute(TABLES)
    # The SDKs import much of their code on first use. This sends nothing.
    anyio.run(anyio.sleep, 0)
    with openai.OpenAI(api_key="unused") as client:
        _ = client.chat.completions
