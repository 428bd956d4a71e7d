"""Replays the Dockerfile in a clean Debian root, for machines without a Docker engine."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
import requests

from benchmarks.service import running
from tests.support import LABELS, ROOT, TOKENS, install_python, program

# What pip needs from the host to reach the package index.
HOST_FILES = ["etc/resolv.conf", "etc/hosts", "etc/ssl/certs/ca-certificates.crt"]


class Stage:
    def __init__(self, root):
        self.root, self.user, self.folder = root, "0", "/"
        self.env = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}

    def command(self, *words, read_only=False, **more):
        env = [f"{name}={value}" for name, value in (self.env | more).items()]
        enter = ["chroot", f"--userspec={self.user}:{self.user}", str(self.root)]
        # Mounts that are private to the command, as in a container.
        mounts = (
            f'mount --bind -o {"ro" if read_only else "rw"} "$0" "$0"'
            ' && mount -t proc proc "$0/proc"'
            ' && mount --rbind /sys "$0/sys" && mount -t tmpfs shm "$0/dev/shm" && exec "$@"'
        )
        isolate = ["unshare", "--mount", "sh", "-c", mounts, str(self.root)]
        return [*isolate, *enter, "env", "-i", "-C", self.folder, *env, *words]

    def copy(self, origin, sources, target):
        destination = self.root / os.path.join(self.folder, target).lstrip("/")
        for source in sources:
            subprocess.run(["cp", "-a", origin / source.lstrip("/"), destination], check=True)


def replay(base, folder):
    stages, declared = {}, {}
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    for instruction, rest in re.findall(r"^([A-Z]+) (.*)", text, re.MULTILINE):
        words = shlex.split(rest)
        if instruction == "FROM":
            stage = stages[words[-1]] = Stage(folder / f"stage-{len(stages)}")
            subprocess.run(["cp", "-a", base, stage.root], check=True)
        elif instruction == "RUN":
            subprocess.run(
                stage.command("sh", "-c", rest, PIP_CERT=f"/{HOST_FILES[2]}"), check=True
            )
        elif instruction == "COPY" and words[0].startswith("--from="):
            stage.copy(stages[words[0].removeprefix("--from=")].root, words[1:-1], words[-1])
        elif instruction == "COPY":
            stage.copy(ROOT, words[:-1], words[-1])
        elif instruction == "WORKDIR":
            stage.folder = rest
            (stage.root / rest.lstrip("/")).mkdir()
        elif instruction == "ENV":
            stage.env |= dict(word.replace("$PATH", stage.env["PATH"]).split("=") for word in words)
        elif instruction == "USER":
            stage.user = rest
        else:
            declared[instruction] = rest
    return stage, declared


@pytest.mark.slow
def test_the_images_steps_give_a_working_service(tmp_path):
    base = tmp_path / "base"
    # In place of the python:3.14-slim image:
    debian = ["--variant=minbase", "--include=ca-certificates", "trixie"]
    subprocess.run([program("debootstrap"), *debian, base], check=True)
    install_python(tmp_path / "python", "--relocate-prefix=/usr/local")
    subprocess.run(["cp", "-a", f"{tmp_path}/python/.", base / "usr/local"], check=True)
    for name in HOST_FILES:
        shutil.copy(f"/{name}", base / name)
    image, declared = replay(base, tmp_path)
    assert (declared["ENTRYPOINT"], declared["CMD"]) == ('["eigenname"]', '["serve"]')
    assert not list(image.root.glob("opt/eigenname/lib/*/site-packages/tensorflow*"))
    health_check = declared["HEALTHCHECK"].partition("CMD")[2]
    with running("--host", "127.0.0.1", command=image.command("eigenname")) as service:
        reply = requests.post(f"{service.url}/api", json={"data": {"tokens": [TOKENS]}}).json()
        assert [label for _, label in reply["tokens"][0]] == LABELS
        assert {worker.uids().real for worker in service.workers()} == {10001}
        check = image.command("sh", "-c", health_check, EIGENNAME_PORT=service.port)
        assert subprocess.run(check).returncode == 0
    assert subprocess.run(check, capture_output=True).returncode != 0

    image.user = "54321"  # as with `docker run --user`, then also with `--read-only`
    for read_only in (False, True):
        command = image.command(
            "eigenname", read_only=read_only, EIGENNAME_PORT="tcp://eigenname:80"
        )
        with running("--host", "127.0.0.1", command=command) as service:
            assert (
                requests.post(f"{service.url}/api", json={"data": {"tokens": [TOKENS]}}).json()
                == reply
            )
