"""Counting a vote. An absent member does not agree, and is counted for nobody."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from django.utils.text import get_text_list

from board.models.proposals import Ballot, Option, Proposal, Vote
from board.models.traced import values_of
from preferences.ledger import canonical

NONE = "None of these"


def digest_of(proposal: Proposal, options: Sequence[Option]) -> str:
    """It changes with anything that the members voted on, and not with a rating or a label."""
    put = [
        [option.pk, option.title, option.summary, option.risks, values_of(option.figures)]
        for option in options
    ]
    asked: list[object] = [proposal.question, proposal.success_test, proposal.success_by, put]
    # Only where there are any, so that a vote from before there were dates does not go stale.
    asked += [
        [option.pk, option.stored_schedule, option.no_money]
        for option in options
        if option.stored_schedule or option.no_money
    ]
    return hashlib.sha256(canonical(asked)).hexdigest()


@dataclass(frozen=True)
class CountedBallot:
    ballot: Ballot
    choice: str
    dissents: bool
    #: Each option's title and percentage.
    forecasts: tuple[tuple[str, int], ...]

    @property
    def problem(self) -> str:
        if self.ballot.cast:
            return ""
        return self.ballot.problem or "Boardroom was interrupted before this ballot was in."


@dataclass(frozen=True)
class Tally:
    vote: Vote
    stale: bool
    #: It is the last vote that has a result, so one in which every ballot failed hides nothing.
    stands: bool = False

    @cached_property
    def running(self) -> bool:
        return self.vote.running

    @cached_property
    def seats(self) -> list[Ballot]:
        return list(self.vote.ballots.all())

    @cached_property
    def cast(self) -> list[Ballot]:
        """Ballots stay sealed until the last is in."""
        return [] if self.running else [ballot for ballot in self.seats if ballot.cast]

    @property
    def absent(self) -> list[Ballot]:
        return [] if self.running else [ballot for ballot in self.seats if not ballot.cast]

    @cached_property
    def titles(self) -> dict[UUID | None, str]:
        return {UUID(option["id"]): option["title"] for option in self.vote.options} | {None: NONE}

    @cached_property
    def leaders(self) -> list[UUID | None]:
        counts = Counter(ballot.choice for ballot in self.cast)
        most = max(counts.values(), default=0)
        return [choice for choice in self.titles if most and counts[choice] == most]

    def backers(self, option_id: UUID | None) -> list[Ballot]:
        return [ballot for ballot in self.cast if ballot.choice == option_id]

    @cached_property
    def ballots(self) -> list[CountedBallot]:
        return [] if self.running else [self._count(ballot) for ballot in self.seats]

    def _count(self, ballot: Ballot) -> CountedBallot:
        forecasts = tuple(
            (option["title"], ballot.forecasts[option["id"]])
            for option in self.vote.options
            if option["id"] in ballot.forecasts
        )
        choice = self.titles[ballot.choice] if ballot.cast else ""
        return CountedBallot(
            ballot, choice, ballot.cast and ballot.choice not in self.leaders, forecasts
        )

    @property
    def whose_board(self) -> str:
        """Whoever seats or writes the members can sway them, so a result never goes without it."""
        written = defaultdict(list)
        for ballot in self.seats:
            if ballot.written_by:
                written[ballot.written_by].append(ballot.name)
        credits = [f"{by} wrote {get_text_list(names, 'and')}." for by, names in written.items()]
        return " ".join([f"The board that {self.vote.board_of} seated.", *credits])

    @property
    def sentence(self) -> str:
        seats = len(self.seats)
        if self.running:
            return f"{sum(ballot.cast for ballot in self.seats)} of {seats} ballots are in."
        if not self.cast:
            return "No ballot was cast, so there is no result."
        count = len(self.backers(self.leaders[0]))
        names = [
            f"“{self.titles[leader]}”" if leader else "none of the options"
            for leader in self.leaders
        ]
        if len(names) > 1:
            rivals = get_text_list(names, "and")
            result = f"The board is split between {rivals}, with {count} of {seats} each."
        else:
            result = f"{'All' if count == seats else f'{count} of'} {seats} chose {names[0]}."
        if self.absent:
            verb = "was" if len(self.absent) == 1 else "were"
            absent = get_text_list([ballot.name for ballot in self.absent], "and")
            result += f" {absent} {verb} absent."
        return result


def tallies_of(proposal: Proposal, options: Sequence[Option]) -> list[Tally]:
    """Every vote that was held, newest first. A new vote never erases an old one's dissent."""
    digest = digest_of(proposal, options)
    votes = proposal.votes.prefetch_related("ballots")
    tallies = [Tally(vote, vote.digest != digest) for vote in votes]
    standing = next((tally for tally in tallies if tally.cast), None)
    return [replace(tally, stands=True) if tally is standing else tally for tally in tallies]
