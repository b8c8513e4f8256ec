"""The one-file page refuses, by name, a module that it could not carry faithfully."""

import shutil

import pytest

from cutcard.web import verify_page


@pytest.fixture
def static(tmp_path, monkeypatch):
    copied = shutil.copytree(verify_page.STATIC.parent, tmp_path.resolve() / "web") / "static"
    monkeypatch.setattr(verify_page, "STATIC", copied)
    return copied


@pytest.mark.parametrize("line", ["export default 1;", 'import * as all from "./json.js";', '"</script>";'])
def test_module_that_cannot_be_put_inline_is_refused(static, line):
    with (static / "fair/cut.js").open("a") as module:
        module.write(line)
    with pytest.raises(ValueError, match=r"fair/cut\.js cannot be put inline"):
        verify_page.verify_page.__wrapped__()


def test_checkout_with_windows_line_ends_gives_the_same_page(static):
    clean = verify_page.verify_page.__wrapped__()
    for path in static.rglob("*.*"):
        if path.suffix in (".js", ".css"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert verify_page.verify_page.__wrapped__() == clean
