import json
import os
import shutil
import subprocess
import sys

import msgspec
import pytest

from deploy.check_platform import is_supported
from tests.support import ROOT, install_python, program


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        (("Linux", "aarch64", "2.36", "3.14.0"), True),
        (("Linux", "x86_64", "2.28", "3.14.8"), True),
        (("Linux", "x86_64", "2.36", "3.13.2"), False),
        (("Linux", "x86_64", "2.36", "3.15.1"), False),
        (("Linux", "x86_64", "", "3.14.8"), False),  # Alpine
        (("Darwin", "arm64", "15.1", "3.14.8"), True),
        (("Darwin", "x86_64", "15.1", "3.14.8"), False),
    ],
)
def test_make_knows_where_there_are_wheels(platform, expected):
    assert is_supported(*platform) == expected


def test_imports_where_no_cache_folder_can_be_written(tmp_path):
    # A file in the place of each folder stops root too.
    package = shutil.copytree(
        ROOT / "app/eigenname", tmp_path / "eigenname", ignore=lambda *_: ["__pycache__"]
    )
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    code = (
        "from eigenname.decoding import bio;"
        f"assert bio.__file__.startswith('{tmp_path}') and bio.is_inside(2)"
    )
    subprocess.run([sys.executable, "-c", code], env={"HOME": os.devnull}, cwd=tmp_path, check=True)


@pytest.mark.slow
def test_arm64_gives_the_same_entities(auto, tmp_path):
    root, packages = tmp_path / "root", tmp_path / "packages"
    debian = "--variant=extract --arch=arm64 --include=libstdc++6,libgomp1 bookworm"
    subprocess.run([program("mmdebstrap"), *debian.split(), root], check=True)
    install_python(tmp_path / "python", "--platform=linux-aarch64")
    # ONNX Runtime reads this file, and would crash on the host's.
    core = "CPU implementer: 0x41\nCPU architecture: 8\nCPU part: 0xd0c"
    (root / "proc").mkdir(exist_ok=True)
    (root / "proc/cpuinfo").write_text(
        "".join(f"processor: {n}\n{core}\n\n" for n in range(os.cpu_count()))
    )
    wheels = [f"--platform=manylinux{tag}_aarch64" for tag in ("_2_28", "_2_27", "2014")]
    options = "--quiet --no-deps --only-binary=:all: --python-version=3.14".split()
    install = [sys.executable, "-m", "pip", "install", *options, *wheels, "--target", packages]
    subprocess.run([*install, "-r", ROOT / "requirements.txt"], check=True)
    shutil.copytree(ROOT / "app/eigenname", packages / "eigenname")
    shutil.copytree(ROOT / "models", packages / "eigenname/models")
    names = ("everyday.jsonl", "texts.jsonl")
    lines = [
        line
        for name in names
        for line in (ROOT / "tests/data" / name).read_text("utf-8").splitlines()
    ]
    texts = [json.loads(line)["text"] for line in lines]
    code = (
        "import json, platform, sys, msgspec, eigenname; assert platform.machine() == 'aarch64';"
        "print(json.dumps(msgspec.to_builtins(eigenname.Tagger.load().tag_texts(json.load(sys.stdin)))))"
    )
    emulator = [program("qemu-aarch64"), "-cpu", "neoverse-n1", "-L", root]
    emulated = subprocess.check_output(
        [*emulator, tmp_path / "python/bin/python3.14", "-c", code],
        input=json.dumps(texts).encode(),
        env={"PYTHONPATH": packages, "NUMBA_CPU_NAME": "neoverse-n1", "NUMBA_CPU_FEATURES": ""},
    )
    assert json.loads(emulated) == msgspec.to_builtins(auto.tag_texts(texts))
