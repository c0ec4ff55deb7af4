from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection


def race(count, function):
    """Call `function(n)` in `count` threads at once, each on its own connection."""
    start = Barrier(count)

    def run(n):
        start.wait()
        try:
            return function(n)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))
