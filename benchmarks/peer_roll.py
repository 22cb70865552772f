"""`wot roll` at its barest, on click, d20 and the peer: roll, grade, save and print."""

from uuid import NAMESPACE_URL, UUID, uuid5

import click
import d20
from eventsourcing.application import AggregateNotFoundError, Application
from eventsourcing.domain import Aggregate, event


class Table(Aggregate):
    def __init__(self) -> None:
        self.rolls = 0

    @staticmethod
    def create_id() -> UUID:
        return uuid5(NAMESPACE_URL, "table")

    @event("Rolled")
    def roll(self, character: str, total: int, margin: int) -> None:
        self.rolls += 1


@click.command()
@click.argument("file")
@click.argument("character")
@click.argument("rating", type=int)
@click.argument("difficulty", type=int)
def roll(file: str, character: str, rating: int, difficulty: int) -> None:
    application = Application({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": file})
    try:
        table = application.repository.get(Table.create_id())
    except AggregateNotFoundError:
        table = Table()
    result = d20.roll(f"5d6+{rating}")
    table.roll(character, result.total, result.total - difficulty)
    application.save(table)
    click.echo(f"{character}: {result}")


if __name__ == "__main__":
    roll()
