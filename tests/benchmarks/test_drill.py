"""The parts of the fault drill that need no server: its count, its verdicts and its guard."""

import random
from collections import Counter

import pytest

from benchmarks.drill.disk import SmallDisk
from benchmarks.drill.schedule import OUTAGES, Fault, deal
from benchmarks.drill.writes import Answer, Write


def rounds_of(faults):
    return [faults for rounds in deal(faults, random.Random(1)).values() for faults in rounds]


@pytest.mark.parametrize("faults", [1, 7, 99, 1000])
def test_as_many_faults_are_dealt_as_were_asked_for(faults):
    assert sum(map(len, rounds_of(faults))) == faults


def test_a_thousand_faults_hold_a_hundred_of_each_kind_and_one_outage_at_a_time():
    rounds = rounds_of(1000)

    counts = Counter(fault for faults in rounds for fault in faults)
    assert min(counts[fault] for fault in Fault) >= 100
    assert max(sum(fault in OUTAGES for fault in faults) for faults in rounds) == 1


@pytest.mark.parametrize(
    ("answer", "allowed"),
    [(Answer.ACKNOWLEDGED, [1]), (Answer.REFUSED, [0]), (Answer.IN_DOUBT, [0, 1])],
)
def test_a_write_is_there_as_often_as_its_answer_promised(answer, allowed):
    write = Write(answer, reply=None)

    assert [copies for copies in range(3) if write.problem(copies) is None] == allowed


def test_only_the_drills_own_disk_is_filled(tmp_path, monkeypatch):
    monkeypatch.setattr("os.posix_fallocate", pytest.fail, raising=False)

    with pytest.raises(RuntimeError, match="not the drill's own disk"):
        SmallDisk(tmp_path).fill()

    assert not list(tmp_path.iterdir())
