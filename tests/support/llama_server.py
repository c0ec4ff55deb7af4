"""llama.cpp's own server on the tiny model, as someone who runs it themselves would have it.

It prints its address, and serves until its standard input closes.
"""

import os
import socket
import sys
from pathlib import Path

import xllamacpp

from board.llm.local import catalogue
from board.llm.local.weights import find_weights

KEY = "a-key"
WINDOW = 6144

if __name__ == "__main__":
    os.environ["LLAMA_SERVER_SLOTS_DEBUG"] = "1"  # So that /slots shows the last prompt.
    parameters = xllamacpp.CommonParams()
    store = Path(sys.argv[1])
    parameters.model.path = str(find_weights(catalogue.TINY, store, lambda *_, **__: None))
    parameters.hostnames = ["127.0.0.1"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        parameters.port = probe.getsockname()[1]
    parameters.api_keys = [KEY]
    parameters.endpoint_slots = True
    parameters.n_parallel = 1
    parameters.n_ctx = WINDOW
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = 1
    parameters.sampling.temp = 0
    # Left free, the tiny model goes on without end on some days, since the date is in its prompt.
    parameters.sampling.grammar.type = xllamacpp.common_grammar_type.COMMON_GRAMMAR_TYPE_USER
    parameters.sampling.grammar.grammar = 'root ::= [A-Z] [a-z]{0,12} (" " [a-z]{1,12}){4,12} "."'
    parameters.verbosity = 0
    server = xllamacpp.Server(parameters)
    print(server.listening_address, flush=True)
    sys.stdin.read()
    os._exit(0)
