"""schemathesis, against a real server whose model is the stand-in."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.people import bearer

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance"
CHECKS += ",response_schema_conformance"
#: Choosing a model would start a download, or send a request to a generated address.
LEFT_OUT = "^/api/v1/model(/trial)?$"
EXAMPLES = os.environ.get("SCHEMATHESIS_EXAMPLES", "4")


@pytest.mark.slow
def test_no_request_gets_a_500_or_a_reply_outside_the_schema(world, server, tmp_path):
    # With real ids, requests get past the 404. Deleting goes last, or it would take them away.
    ids = "\n".join(f'"path.{name}" = {json.dumps(value)}' for name, value in world.ids.items())
    scope = f'"body.venture_id" = "{world.ids["venture_id"]}"'
    (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{ids}\n{scope}\n")
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/openapi.json"]
    command += ["--header", f"Authorization: {bearer(world.owner)['Authorization']}"]
    command += ["--checks", CHECKS, "--exclude-path-regex", LEFT_OUT, "--phases", "fuzzing"]
    command += ["--max-examples", EXAMPLES, "--seed", "1", "--generation-database", "none"]
    command += ["--no-shrink", "--suppress-health-check", "all", "--no-color"]

    for methods in ("--exclude-method", "--include-method"):
        run = subprocess.run(
            [*command, methods, "DELETE"], cwd=tmp_path, capture_output=True, text=True
        )

        assert run.returncode == 0, run.stdout + run.stderr
        assert " generated" in run.stdout
