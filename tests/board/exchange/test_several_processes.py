"""Two servers on one database and a real Redis."""

import re
import shutil
from contextlib import ExitStack

import pytest
from django.db import connection
from redis import Redis

from benchmarks.rig import processes
from board.streaming.relay import CHANNEL
from tests.support.people import signed_in
from tests.support.server import Server, shared_database, wait_for
from tests.support.stand_in import speech
from tests.support.talk import Meeting, receive_until, said

POOL = 6


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    if not shutil.which("redis-server"):
        pytest.skip("NO REDIS: install redis-server")
    with processes.redis(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="module")
def pair(django_db_setup, _shared_stand_in, redis):
    env = {"REDIS_URL": f"redis://127.0.0.1:{redis.port}", "BOARDROOM_DATABASE_POOL": str(POOL)}
    env |= shared_database() | _shared_stand_in.env | {"PGAPPNAME": "pair"}
    with (
        Server(env | {"BOARDROOM_EXCHANGES_PER_MINUTE": "3"}) as first,
        Server(first.env) as second,
    ):
        yield first, second


@pytest.fixture
def here(pair, transactional_db, claude, chairman):
    return Meeting(pair[0], chairman.user)


@pytest.fixture
def there(pair, here):
    """The same session, through the other server."""
    other = Meeting(pair[1], here.user)
    other.id = here.id
    return other


@pytest.mark.slow
def test_an_exchange_begun_on_one_is_watched_stopped_and_retried_from_another(here, there, claude):
    first, second = claude.pause(), claude.pause()
    claude.say(speech("omar", "Begun", first, " here", second))
    with there.socket() as watching:
        reply = here.begin(first)
        receive_until(watching, "Begun")
        first.release()
        receive_until(watching, " here")
        assert there.post("Me too").status_code == 409

        there.call("POST", "/stop")

        assert (reply.result()["status"], said(reply.result())) == (
            "stopped",
            [("omar", "Begun here")],
        )
        assert second.hung_up.wait(5)
        assert said(there.call("POST", "/retry").json()) == [("mary", "Go on.")]


@pytest.mark.slow
def test_words_cross_by_redis_and_by_the_database_without_it(here, there, claude, redis):
    def words_in_frames():
        pauses = [claude.pause() for _ in range(8)]
        claude.say(
            speech("omar", "Go", *(p for n, pause in enumerate(pauses) for p in (pause, f" {n}!")))
        )
        with there.socket(query="?after=99") as watching:
            reply = here.begin(pauses[0])
            receive_until(watching, ">Go<")
            for number, pause in enumerate(pauses[:-1]):
                pause.release()
                yield receive_until(watching, f" {number}!")
            pauses[-1].release()
            receive_until(watching, "7!</p>")
        assert reply.result()["status"] == "complete"

    with Redis(port=redis.port, host="127.0.0.1").pubsub(ignore_subscribe_messages=True) as spy:
        spy.subscribe(CHANNEL)
        assert len(list(words_in_frames())) == 7
        # An older release that runs beside this one knows the frame by this name.
        frame = re.compile(rb'"Grew", {"number": 2, "offset": \d+, "text": " 3!"}')
        assert wait_for(lambda: frame.search((spy.get_message() or {}).get("data", b"")))
    redis.kill()
    try:
        assert all(frame.count("!") == 1 for frame in words_in_frames())
    finally:
        redis.start()


@pytest.mark.slow
def test_the_rate_limit_holds_across_processes(here, there):
    codes = [meeting.post("Hi").status_code for meeting in (here, there, here, there)]

    assert codes == [200, 200, 200, 429]


@pytest.mark.slow
def test_500_sockets_stay_open_within_the_connection_pool(here):
    client = signed_in(here.user)
    with ExitStack() as stack:
        sockets = [stack.enter_context(here.socket(client)) for _ in range(500)]
        here.send()

        assert all(receive_until(socket, "<p>Go on.</p>") for socket in sockets)
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pair'"
                )
                assert 0 < cursor.fetchone()[0] <= 2 * POOL
