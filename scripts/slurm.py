"""Runs a command with a private Slurm cluster of two nodes, which listens on loopback only.

    python scripts/slurm.py pytest tests/slurm

Needs Debian's slurm-wlm and munge, and touches none of the machine's own configuration. Exits as the command does,
or with 77 if the cluster cannot be had here.
"""

import contextlib
import getpass
import ipaddress
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

UNAVAILABLE = 77
NODES = ["node1", "node2"]
PATH = os.environ["PATH"] + ":/usr/sbin"


def obstacle() -> str | None:
    if missing := [name for name in ["munged", "slurmctld", "slurmd", "sbatch"] if not shutil.which(name, path=PATH)]:
        return f"{', '.join(missing)} not found: install slurm-wlm and munge"
    # The daemons listen on the address of the host's name.
    with contextlib.suppress(OSError):
        if ipaddress.ip_address(socket.gethostbyname(socket.gethostname())).is_loopback:
            return None
    return "the host's name does not resolve to a loopback address, so the daemons would listen on the network"


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def configuration(folder: Path) -> str:
    host, user = socket.gethostname(), getpass.getuser()
    address = socket.gethostbyname(host)
    controller, *ports = free_ports(1 + len(NODES))
    nodes = [
        f"NodeName={node} NodeHostname={host} NodeAddr={address} Port={port} CPUs=2"
        for node, port in zip(NODES, ports, strict=True)
    ]
    lines = [
        "ClusterName=ironbird",
        f"SlurmctldHost={host.partition('.')[0]}({address})",
        f"SlurmctldPort={controller}",
        "CommunicationParameters=NoCtldInAddrAny,NoInAddrAny",
        f"SlurmUser={user}",
        f"SlurmdUser={user}",
        f"AuthInfo=socket={folder}/munge.socket",
        f"StateSaveLocation={folder}/state",
        f"SlurmdSpoolDir={folder}/spool-%n",
        f"SlurmctldPidFile={folder}/slurmctld.pid",
        f"SlurmdPidFile={folder}/%n.pid",
        "ProctrackType=proctrack/linuxproc",
        "TaskPlugin=task/none",
        "MpiDefault=none",
        "MailProg=/bin/true",
        "SelectType=select/cons_tres",
        "SelectTypeParameters=CR_CPU",
        "SlurmdParameters=config_overrides",
        "SchedulerParameters=batch_sched_delay=0,sched_interval=1",
        *nodes,
        "PartitionName=test Nodes=ALL Default=YES",
    ]
    return "\n".join(lines) + "\n"


@contextlib.contextmanager
def daemon(folder: Path, *command: str) -> Iterator[None]:
    with open(folder / "daemons.log", "ab") as log:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
    try:
        yield
    finally:
        process.terminate()
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            process.kill()


def wait_for(folder: Path, what: str, is_ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not is_ready():
        if time.monotonic() > deadline:
            sys.exit(f"Gave up waiting for {what}.\n{(folder / 'daemons.log').read_text()}")
        time.sleep(0.2)


def ask(*command: str) -> list[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()


@contextlib.contextmanager
def cluster(folder: Path) -> Iterator[None]:
    # munged wants its socket to be within everyone's reach, and its key within nobody's.
    folder.chmod(0o755)
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "slurm.conf").write_text(configuration(folder))
    os.environ.update(PATH=PATH, SLURM_CONF=str(folder / "slurm.conf"))
    files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ["key", "pid", "seed"]]
    with contextlib.ExitStack() as stack:
        stack.enter_context(daemon(folder, "munged", "--foreground", f"--socket={folder}/munge.socket", *files))
        wait_for(folder, "munge", (folder / "munge.socket").exists)
        stack.enter_context(daemon(folder, "slurmctld", "-D"))
        for node in NODES:
            stack.enter_context(daemon(folder, "slurmd", "-D", "-N", node))
        wait_for(folder, "the nodes", lambda: ask("sinfo", "-Nh", "--format=%T") == ["idle"] * len(NODES))
        try:
            yield
        finally:
            ask("scancel", "--partition=test")
            wait_for(folder, "the jobs to end", lambda: not ask("squeue", "-h"))


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if why := obstacle():
        print(f"NO SLURM CLUSTER: {why}.", file=sys.stderr)
        return UNAVAILABLE
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with tempfile.TemporaryDirectory(prefix="slurm-") as folder, cluster(Path(folder)):
        return subprocess.run(sys.argv[1:], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
