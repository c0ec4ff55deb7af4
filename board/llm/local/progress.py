"""How far the embedded model is from being able to speak."""

from dataclasses import dataclass, replace

_BUSY_STAGES = ("looking for", "downloading", "converting", "loading")
# An estimate from fewer seconds than this swings too much to show.
_SECONDS_BEFORE_ESTIMATE = 3


@dataclass(frozen=True)
class EngineProgress:
    stage: str = "idle"
    name: str = ""
    #: Bytes, while downloading.
    done: int = 0
    total: int = 0
    #: Of downloading and converting together.
    share: float | None = None
    url: str = ""
    problem: str = ""
    seconds_left: float | None = None
    #: The time and the share at which this stage began.
    began: tuple[float, float] = (0, 0)

    @property
    def percent(self) -> int | None:
        return None if self.share is None else int(100 * self.share)

    @property
    def activity(self) -> str:
        if self.stage not in _BUSY_STAGES:
            return ""
        details = [f"{self.done / 1e6:,.0f} of {self.total / 1e6:,.0f} MB"] if self.total else []
        if self.seconds_left is not None:
            minutes = round(self.seconds_left / 60)
            details.append(f"about {minutes} min left" if minutes else "under a minute left")
        doing = f"{self.stage.capitalize()} {self.name}"
        return f"{doing}: {', '.join(details)}" if details else doing

    def followed_by(self, report: "EngineProgress", now: float) -> "EngineProgress":
        """The figures never go back, though a file may be started again or a model refused."""
        if report.stage not in _BUSY_STAGES:
            return report
        if report.share is None:
            loads = report.stage == "loading" and self.share is not None
            return replace(report, share=1 if loads else self.share)

        share = max(report.share, self.share or 0)
        if (report.stage, report.name) != (self.stage, self.name):
            return replace(report, share=share, began=(now, share))
        began_at, began_with = self.began
        left = None
        if share > began_with and now - began_at >= _SECONDS_BEFORE_ESTIMATE:
            left = (1 - share) * (now - began_at) / (share - began_with)
        done = max(report.done, self.done)
        return replace(report, done=done, share=share, seconds_left=left, began=self.began)
