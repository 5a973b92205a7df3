"""Builds the FMUs of tests/fmus, and runs scenarios on one of them."""

import functools
import json
import platform
import shutil
import subprocess
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "tests" / "fmus"
SYSTEM = 'system Rig {\n  tick 100 ms\n  part plant: fmu("plant.fmu")\n}\n'
BUILD = """<fmiBuildDescription fmiVersion="3.0">
<BuildConfiguration modelIdentifier="{0}" platform="ppc32-vxworks"><SourceFileSet><SourceFile name="none.c"/>
</SourceFileSet></BuildConfiguration>
<BuildConfiguration modelIdentifier="{0}"><SourceFileSet>{1}</SourceFileSet></BuildConfiguration>
</fmiBuildDescription>"""


def binaries(version):
    return "binaries/" + ("linux64" if version == 2 else f"{platform.machine()}-linux")


@functools.cache
def build(name, version, folder):
    library, fmu = folder / f"{name}{version}.so", folder / f"{name}{version}.fmu"
    flags = ["-shared", "-fPIC", "-Wl,-z,lazy", f"-DFMI={version}"]
    subprocess.run(["cc", *flags, SOURCES / f"{name}.c", "-o", library], check=True)
    with zipfile.ZipFile(fmu, "w") as archive:
        archive.write(SOURCES / f"{name}{version}.xml", "modelDescription.xml")
        archive.write(library, f"{binaries(version)}/{name}.so")
        archive.writestr("resources/number.txt", "42")
    return fmu


def runner(ironbird, folder):
    def run(fmu, source, *options):
        shutil.copy(fmu, folder / "plant.fmu")
        (folder / "rig.ib").write_text(source, encoding="utf-8")
        return ironbird("run", "--json", *options, cwd=folder)

    return run


def scenario(*steps):
    return 'scenario "Case" {\n' + "\n".join(steps) + "\n}\n"


def cases(result):
    assert "cases" in result.stdout, result.stderr
    return json.loads(result.stdout)["cases"]


def verdicts(result):
    return [case["verdict"] for case in cases(result)]


def logs(result):
    return [case.get("log", []) for case in cases(result)]
