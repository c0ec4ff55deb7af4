"""The child process. Internal: `engine` starts it and is the only reader of its output.

It reads one line of JSON, reports each stage as a line of JSON, and serves on loopback until its
standard input closes.
"""

import json
import os
import socket
import sys
import threading
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from board.llm.local import catalogue
from board.llm.local.weights import find_weights


def main() -> None:
    order = json.loads(sys.stdin.readline())
    parent_gone = threading.Thread(target=_exit_with_parent)
    parent_gone.start()
    # Before the download, so that nobody waits for a model that cannot be run.
    runtime = _runtime()
    name, weights = _first_available(order["names"], Path(order["store"]))
    _report("loading", name=name)
    parameters = _parameters(runtime, weights, order)
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = _take_cores(name)
    try:
        server = runtime.Server(parameters)
    except RuntimeError:
        _fail(f"{name} could not be loaded. The file may be damaged, or too large for the memory.")
    _report("listening", name=name, url=server.listening_address)
    parent_gone.join()


def _runtime() -> Any:
    try:
        import xllamacpp
    except ImportError as error:
        if "libgomp" in str(error):
            _fail(
                "The embedded model needs the system library libgomp, which is missing. "
                "Install libgomp1 (Debian, Ubuntu) or libgomp (Fedora, Alpine)."
            )
        _fail(f"The embedded model's engine could not be started: {_reason(error)}.")
    return xllamacpp


def _take_cores(name: str) -> int:
    """Every core, at low priority so that pages stay quick. A tiny model gains nothing by it."""
    if catalogue.is_tiny(name):
        return min(max(catalogue.cores() - 1, 1), 4)
    if sys.platform != "win32":
        os.nice(5)
    return catalogue.cores()


def _exit_with_parent() -> None:
    """The pipe closes however the parent ends, so not even `kill -9` leaves this running."""
    sys.stdin.read()
    os._exit(0)


def _first_available(names: list[str], store: Path) -> tuple[str, Path]:
    for name in names:
        _report("looking for", name=name)
        try:
            return name, find_weights(name, store, partial(_report, name=name))
        except Exception as error:  # noqa: BLE001 (the hub's client and the readers share no base)
            problem = f"{name} could not be had: {_reason(error)}."
    return _fail(problem)


def _reason(error: Exception) -> str:
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the model hub refused it with status {status}"
    if type(error).__module__.startswith("httpx"):
        return "the model hub cannot be reached, and the first use needs a connection"
    return (str(error).splitlines() or [type(error).__name__])[0].rstrip(".")


def _parameters(runtime: Any, weights: Path, order: dict[str, Any]) -> Any:
    with weights.open("rb") as file:
        if file.read(4) != b"GGUF":
            _fail(f"{weights.name} is not a GGUF file.")
    parameters = runtime.CommonParams()
    parameters.hostnames = ["127.0.0.1"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        parameters.port = probe.getsockname()[1]
    parameters.model.path = str(weights)
    parameters.api_keys = [order["key"]]
    parameters.ui = parameters.endpoint_slots = False
    # Requests queue for one slot: it keeps the whole window, and a CPU gains little from more.
    parameters.n_parallel = 1
    parameters.n_ctx = order["context_tokens"]
    parameters.cache_ram_mib = 512
    # Between batches the server notices a Stop, and shows that it is alive.
    parameters.n_batch = parameters.n_ubatch = 128
    parameters.verbosity = 0
    return parameters


def _report(stage: str, **fields: object) -> None:
    print(json.dumps({"stage": stage, **fields}), flush=True)


def _fail(problem: str) -> NoReturn:
    _report("failed", problem=problem)
    os._exit(1)


if __name__ == "__main__":
    main()
