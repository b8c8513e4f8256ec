"""What the tests of the releases' archives share."""

import tarfile

from tests.promises.make_release import RELEASES
from tests.support.processes import run_command

ARCHIVES = sorted(RELEASES.glob("*.tar.xz"))


def unpack(archive, folder):
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    return folder


def cutcard(release, *arguments, **settings):
    result = run_command("cutcard", *arguments, cwd=release, **settings)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def still_says(now, then):
    """Replies may gain members, and nothing else may differ."""
    if isinstance(then, dict):
        return all(name in now and still_says(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(still_says, now, then))
    return now == then
