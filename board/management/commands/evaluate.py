import asyncio
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.core.management import CommandError

from board.evaluation.measures import measure
from board.evaluation.scenarios import KINDS, Scenario, scenarios
from board.evaluation.trial import ScenarioResult, play
from board.llm.current import borrow_model, close_models
from board.llm.errors import ModelError
from preferences.base.command import BoardroomCommand, add_json_option

_PARTS = {"tuning": "Open to tuning", "held_out": "Held out"}


class Command(BoardroomCommand):
    help = "Play written scenarios on the configured model, and report how it did."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--part", choices=_PARTS, help="Play only this part of the scenarios.")
        parser.add_argument(
            "--kind", choices=KINDS, action="append", help="Play only this kind. May be repeated."
        )
        parser.add_argument(
            "--transcript", action="store_true", help="Print what is said, on standard error."
        )
        add_json_option(parser)

    def handle(
        self, *, part: str, kind: list[str], transcript: bool, json: bool, **options: Any
    ) -> None:
        chosen = [
            scenario
            for scenario in scenarios()
            if scenario.kind in (kind or KINDS) and part in (None, _part_of(scenario))
        ]
        try:
            name, results = asyncio.run(self._play_all(chosen, transcript))
        except ModelError as error:
            raise CommandError(error) from error
        parts = {
            key: [result for result in results if _part_of(result.scenario) == key]
            for key in _PARTS
        }
        if json:
            apart = {key: _report(played) for key, played in parts.items()}
            self.write_json({"model": name, **_report(results), **apart})
            return
        self.stdout.write(f"{name}, {len(results)} scenarios")
        for key, played in parts.items():
            if played:
                self.stdout.write(f"\n{_PARTS[key]}: {len(played)} scenarios")
            for share in measure(played):
                counts = f"{share.count} of {share.of}"
                self.stdout.write(f"{share.label:<52}{counts:>11}{share.percent:>5}%")

    async def _play_all(
        self, chosen: Sequence[Scenario], transcript: bool
    ) -> tuple[str, list[ScenarioResult]]:
        results = []
        try:
            async with borrow_model() as model:
                for number, scenario in enumerate(chosen, 1):
                    self.stderr.write(f"Scenario {number} of {len(chosen)}", style_func=str)
                    results.append(await play(scenario, model))
                    if transcript:
                        self._print(results[-1])
                return model.status().name, results
        finally:
            await close_models()

    def _print(self, result: ScenarioResult) -> None:
        for played in result.exchanges.values():
            turn = played.turn
            verdict = f" [{turn.check_verdict}]" if turn.check_verdict else ""
            self.stderr.write(f"  Founder{verdict}: {turn.text}", style_func=str)
            for speech in turn.speeches:
                line = f"    {speech.name} [{speech.position.disposition}]: {speech.text}"
                self.stderr.write(line, style_func=str)


def _part_of(scenario: Scenario) -> str:
    return "held_out" if scenario.held_out else "tuning"


def _report(results: Sequence[ScenarioResult]) -> dict[str, Any]:
    return {"scenarios": len(results), "measures": [asdict(share) for share in measure(results)]}
