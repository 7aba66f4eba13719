#!/usr/bin/env python3
"""Builds this machine's packages: an archive, a wheel and npm packages, with their checksums.

It needs Rust, a C compiler, Python 3.11 and npm. It installs maturin and zig under target/.
"""

import argparse
import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import venv
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
VERSION: str = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"][
    "version"
]
NPM_SOURCE = ROOT / "adapters/sdk/typescript"
# By the names of Node, which the archives use too.
PLATFORMS = [(system, cpu) for system in ("linux", "darwin") for cpu in ("x64", "arm64")]
CPUS = {"x86_64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def install_tools(*, with_zig: bool) -> Path:
    """Gives the folder of their programs."""
    folder = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "packaging-tools").resolve()
    if not (folder / "bin/pip").exists():
        venv.create(folder, with_pip=True)
    pins = ROOT / "packaging/requirements.txt"
    wanted: list[str | Path] = ["-r", pins] if with_zig else ["-c", pins, "maturin"]
    pip = [folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *wanted]
    subprocess.run(pip, check=True)
    return folder / "bin"


def build_wheel(work: Path, *, is_dev: bool) -> Path:
    is_portable = sys.platform == "linux" and not is_dev
    tools = install_tools(with_zig=is_portable)
    options = ["--profile", "dev", "--compatibility", "linux"] if is_dev else ["--release"]
    if is_portable:
        options += ["--zig", "--compatibility", "manylinux2014"]
    subprocess.run(
        [tools / "maturin", "build", "--out", work, *options],
        cwd=ROOT,
        env=os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"},
        check=True,
    )
    return next(work.glob("*.whl"))


def unpack_binary(wheel: Path, folder: Path) -> None:
    """Every package has the wheel's own binary."""
    folder.mkdir()
    with zipfile.ZipFile(wheel) as files:
        binary = files.read(f"harnesscheck-{VERSION}.data/scripts/harnesscheck")
    (folder / "harnesscheck").write_bytes(binary)
    (folder / "harnesscheck").chmod(0o755)
    shutil.copy(ROOT / "LICENSE", folder)


def write_archive(folder: Path, path: Path, *, is_dev: bool) -> None:
    def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(path, "w:gz", compresslevel=1 if is_dev else 9) as archive:
        for file in sorted(folder.iterdir()):
            archive.add(file, f"{folder.name}/{file.name}", filter=without_owner)


def npm_manifest() -> dict[str, Any]:
    manifest = json.loads((NPM_SOURCE / "package.json").read_bytes())
    for key in ("devDependencies", "scripts", "private"):
        manifest.pop(key, None)
    return dict(manifest, version=VERSION)


def build_platform(out: Path, work: Path, *, is_dev: bool) -> None:
    system, cpu = sys.platform, CPUS.get(platform.machine())
    if (system, cpu) not in PLATFORMS:
        sys.exit(f"error: there are no packages for {system} on {platform.machine()}")
    wheel = build_wheel(work, is_dev=is_dev)
    shutil.copy(wheel, out)
    folder = work / f"harnesscheck-{VERSION}-{system}-{cpu}"
    unpack_binary(wheel, folder)
    write_archive(folder, out / f"{folder.name}.tar.gz", is_dev=is_dev)

    # An npm package is the same kind of archive, of a folder with this name.
    folder = folder.rename(work / "package")
    manifest = {
        "name": f"harnesscheck-{system}-{cpu}",
        "version": VERSION,
        "description": f"The harnesscheck binary for {system} on {cpu}",
        "license": npm_manifest()["license"],
        "os": [system],
        "cpu": [cpu],
        **({"libc": ["glibc"]} if system == "linux" else {}),
        "preferUnplugged": True,
    }
    (folder / "package.json").write_text(json.dumps(manifest, indent=2))
    write_archive(folder, out / f"{manifest['name']}-{VERSION}.tgz", is_dev=is_dev)


def gather(out: Path, work: Path, url: str | None) -> None:
    """Writes the main npm package and the checksums, for the platforms that `out` has.

    That package names no other platform, since npm would look for it in the registry.
    """
    names = [f"harnesscheck-{system}-{cpu}" for system, cpu in PLATFORMS]
    files = {name: f"{name}-{VERSION}.tgz" for name in names}
    binaries = {
        name: f"{url}/{file}" if url else VERSION
        for name, file in files.items()
        if (out / file).exists()
    }
    if not binaries:
        sys.exit(f"error: {out} has no platform's packages of version {VERSION}")
    folder = work / "main"
    shutil.copytree(NPM_SOURCE, folder, ignore=shutil.ignore_patterns("node_modules"))
    for name in ("LICENSE", "README.md"):
        shutil.copy(ROOT / name, folder)
    manifest = npm_manifest() | {"optionalDependencies": binaries}
    (folder / "package.json").write_text(json.dumps(manifest, indent=2))
    npm = ["npm", "pack", "--silent", "--pack-destination", str(out)]
    subprocess.run(npm, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    sums = "".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
        for path in sorted(out.glob(f"harnesscheck*-{VERSION}[-.]*"))
    )
    (out / "SHA256SUMS").write_text(sums)
    print(f"{out} has:\n{sums}", end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="default: dist")
    parser.add_argument("--dev", action="store_true", help="pack the unoptimised build, as a test")
    parser.add_argument(
        "--gather", action="store_true", help="only join the platforms that are in the folder"
    )
    parser.add_argument(
        "--url", help="where the files will be served, so that npm finds the binaries there"
    )
    options = parser.parse_args()
    for program in ("npm",) if options.gather else ("cargo", "npm"):
        if not shutil.which(program):
            sys.exit(f"error: {program} is not on PATH")
    out = options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        try:
            if not options.gather:
                build_platform(out, Path(work), is_dev=options.dev)
            gather(out, Path(work), options.url)
        except subprocess.CalledProcessError as error:
            sys.exit(f"error: {Path(error.cmd[0]).name} exited with {error.returncode}")


if __name__ == "__main__":
    main()
