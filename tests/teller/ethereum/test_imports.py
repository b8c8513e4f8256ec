"""What loading the Ethereum libraries must not do to the process."""

import subprocess
import sys


def test_deeply_nested_json_stays_an_error_and_is_no_crash():
    program = "import json, cutcard_teller.ethereum.chain; json.loads('[' * 200_000)"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (ran.returncode, "RecursionError" in ran.stderr) == (1, True)
