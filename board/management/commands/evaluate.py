import asyncio
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.core.management import CommandError

from board.evaluation.measures import measure
from board.evaluation.trial import ScenarioResult, play, scenarios
from board.llm.current import borrow_model, close_models
from board.llm.errors import ModelError
from preferences.base.command import BoardroomCommand, add_json_option


class Command(BoardroomCommand):
    help = "Play twenty written scenarios on the configured model, and report how it did."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_json_option(parser)

    def handle(self, *, json: bool, **options: Any) -> None:
        try:
            name, plays = asyncio.run(self._play_all())
        except ModelError as error:
            raise CommandError(error) from error
        shares = measure(plays)
        if json:
            measures = [asdict(share) for share in shares]
            self.write_json({"model": name, "scenarios": len(plays), "measures": measures})
            return
        self.stdout.write(f"{name}, {len(plays)} scenarios\n\n")
        for share in shares:
            counts = f"{share.count} of {share.of}"
            self.stdout.write(f"{share.label:<48}{counts:>10}{share.percent:>5}%")

    async def _play_all(self) -> tuple[str, list[ScenarioResult]]:
        plays = []
        written = scenarios()
        try:
            async with borrow_model() as model:
                for number, scenario in enumerate(written, 1):
                    self.stderr.write(f"Scenario {number} of {len(written)}", style_func=str)
                    plays.append(await play(scenario, model))
                return model.status().name, plays
        finally:
            await close_models()
