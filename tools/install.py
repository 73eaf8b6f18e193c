"""Set up `.venv` for `make`. Any Python 3 can run this, if only to hear that it is too old."""

import argparse
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 11)
TORCH_WITHOUT_CUDA = os.environ.get("TORCH_INDEX", "https://download.pytorch.org/whl/cpu")

VENV = Path(".venv")
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
STAMP = VENV / "installed"  # what the last finished install was made from, then its extras


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extras", help="with commas between them")
    parser.add_argument("--this-python", action="store_true", help="replace a .venv that another Python made")
    parser.add_argument("--cuda", choices=["yes", "no"], default="yes")
    arguments = parser.parse_args()

    base = _base_of_venv()
    is_foreign = base != os.path.realpath(sys.base_prefix) + " " + sys.version
    if base is None or (is_foreign and (arguments.this_python or not STAMP.exists())):
        if sys.version_info < OLDEST_PYTHON:
            sys.exit("Python 3.11 or later is needed: make PYTHON=python3.12")
        venv.create(str(VENV), clear=True, symlinks=sys.platform != "win32", with_pip=True)

    sources = [os.fsencode(os.getcwd()), Path("pyproject.toml").read_bytes(), Path("constraints.txt").read_bytes()]
    source = hashlib.sha256(b"\0".join(sources)).hexdigest()
    done = STAMP.read_text().split() if STAMP.exists() else []
    wanted = {source, *arguments.extras.split(",")}
    if wanted <= set(done):
        return
    print("Installing into .venv, which takes a few minutes the first time.", flush=True)
    if arguments.cuda == "no" and sys.platform == "linux":  # Elsewhere, PyPI's build has no CUDA.
        _install("--no-deps", "--index-url", TORCH_WITHOUT_CUDA, "torch")
    _install("--editable", f".[{arguments.extras}]")
    STAMP.write_text("\n".join(sorted(wanted | set(done if source in done else ()))))


def _base_of_venv() -> "str | None":
    """The Python that `.venv` was made from, or None if it is missing or half made."""
    program = "import os, sys, pip._internal; print(os.path.realpath(sys.base_prefix), sys.version)"
    try:
        return subprocess.check_output([PYTHON, "-c", program], stderr=subprocess.DEVNULL).decode().strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def _install(*requirements: str) -> None:
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirements]
    if subprocess.call([*pip, "--constraint", "constraints.txt", "--only-binary", ":all:"]) == 0:
        return
    print("The versions in constraints.txt are not to be had here. Trying the ranges in pyproject.toml.", flush=True)
    if subprocess.call([*pip, "--prefer-binary"]) != 0:
        sys.exit("The install failed. If a package has no build for this Python, try another: make PYTHON=python3.12")


if __name__ == "__main__":
    main()
