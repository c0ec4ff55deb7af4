"""What the drill counted, and its report."""

import sys
from collections import Counter
from dataclasses import dataclass, field

from benchmarks.drill.schedule import Engine, Fault
from benchmarks.drill.writes import Answer, Write


@dataclass
class Tally:
    injections: Counter[tuple[Fault, Engine]] = field(default_factory=Counter)
    #: Injections that came before their own exchange's last word.
    mid_speech: Counter[Fault] = field(default_factory=Counter)
    endings: Counter[tuple[Fault, str]] = field(default_factory=Counter)
    #: By what was written, its answer, and whether it was there at the end.
    writes: Counter[tuple[str, Answer, bool]] = field(default_factory=Counter)
    retries: int = 0
    retries_completed: int = 0
    replaced_speeches: int = 0
    checks: int = 0
    ledger_entries: int = 0
    #: In seconds of speech.
    worst_loss: dict[Fault, float] = field(default_factory=lambda: dict.fromkeys(Fault, 0.0))
    problems: list[str] = field(default_factory=list)

    def problem(self, sentence: str) -> None:
        self.problems.append(sentence)
        print(f"Problem: {sentence}", file=sys.stderr)

    def count_write(self, kind: str, name: str, write: Write, copies: int) -> None:
        self.writes[kind, write.answer, copies > 0] += 1
        if problem := write.problem(copies):
            self.problem(f"{name} {problem}")

    def report(self) -> str:
        return "\n".join(
            [
                f"{self.injections.total()} faults were injected, each into its own exchange.",
                *map(self._fault_line, Fault),
                *map(self._writes_line, sorted({kind for kind, _, _ in self.writes})),
                f"{self.checks} plans' checks were kept with their figures.",
                f"Retry was pressed after {self.retries} failures, on both servers at once."
                f" {self.retries_completed} completed,"
                f" and {self.replaced_speeches} replaced speeches were kept.",
                f"{self.ledger_entries} ledger entries verified.",
                f"{len(self.problems)} problems.",
                *self.problems,
            ]
        )

    def _fault_line(self, fault: Fault) -> str:
        counts = {engine: self.injections[fault, engine] for engine in Engine}
        engines = ", ".join(f"{count} on {engine}" for engine, count in counts.items())
        endings = "".join(
            f"; {count} ended as {ending}"
            for (cause, ending), count in self.endings.items()
            if cause == fault
        )
        total = sum(counts.values())
        return (
            f"  {fault}: {total} ({engines}); {self.mid_speech[fault]} in mid-speech{endings};"
            f" a speech lost at most {self.worst_loss[fault]:.2f} s"
        )

    def _writes_line(self, kind: str) -> str:
        parts = []
        for answer in Answer:
            there = self.writes[kind, answer, True]
            if sent := there + self.writes[kind, answer, False]:
                parts.append(f"{sent} {answer}, of which {there} are there")
        return f"{kind}: {'; '.join(parts)}."
