"""The build backend (PEP 517) through which pip builds the source. It runs make, and needs no Python package."""

from __future__ import annotations

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

from pack import metadata, version

# pip may be given a checkout that has a build of its own, with other settings.
BUILD = "build/pip"


def make(*arguments: str) -> list[str]:
    # Installing a Python package must not run apt-get or sudo.
    return ["make", f"BUILD={BUILD}", "AUTO_INSTALL=0", f"PYTHON={sys.executable}", *arguments]


def fetch_missing_libraries() -> list[str]:
    """Returns what to add to make's arguments."""
    if os.environ.get("DEPS_PREFIX") or subprocess.run(make("setup"), capture_output=True).returncode == 0:
        return []
    prefix = f"DEPS_PREFIX={BUILD}/deps"
    subprocess.run(make("deps", prefix), check=False)  # if it fails, the build names what is missing
    return [prefix]


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    command = make("source-wheel", f"WHEEL_DIR={wheel_directory}", *fetch_missing_libraries())
    build = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if build.returncode != 0:
        sys.exit("cacheprobe could not be built, for the reason above. docs/installing.md lists what it needs.")
    return Path(build.stdout.splitlines()[-1]).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    release = f"cacheprobe-{version()}"
    tracked = subprocess.run(["git", "ls-files", "-z"], check=True, stdout=subprocess.PIPE, text=True).stdout
    with tarfile.open(Path(sdist_directory) / f"{release}.tar.gz", "w:gz") as archive:
        for name in tracked.split("\0")[:-1]:
            archive.add(name, f"{release}/{name}")
        description = metadata().encode()
        entry = tarfile.TarInfo(f"{release}/PKG-INFO")
        entry.size = len(description)
        archive.addfile(entry, io.BytesIO(description))
    return f"{release}.tar.gz"
