"""The Modelica Association's Reference FMUs, and the bare C loop that drives one of them."""

import shutil
import zipfile
from pathlib import Path

import fmpy

from bench import sides
from bench.harness import Bench, Command


def install(bench: Bench, name: str, version: int) -> Path:
    """Copies an FMU to where a benchmark's system finds it by its bare file name."""
    source = bench.peer(f"reference-fmus/dist/fmi{version}/{name}.fmu")
    return shutil.copyfile(source, bench.scratch / source.name)


def c_loop(bench: Bench, fmu: Path, version: int) -> Command:
    """Unpacks and reads the FMU beforehand, so that the loop's time is the least possible."""
    folder = bench.scratch / f"unpacked{version}"
    with zipfile.ZipFile(fmu) as archive:
        archive.extractall(folder)
    description = fmpy.read_model_description(str(fmu))
    references = {each.name: str(each.valueReference) for each in description.modelVariables}
    platform = fmpy.platform if version == 2 else fmpy.platform_tuple
    library = description.coSimulation.modelIdentifier + fmpy.sharedLibraryExtension
    headers = Path(fmpy.__file__).parent / "c-code"
    return [
        sides.compile_c(bench, "closed_loop", f"-DFMI={version}", f"-I{headers}", "-ldl"),
        folder / "binaries" / platform / library,
        description.guid,
        references["Float64_continuous_input"],
        references["Float64_continuous_output"],
    ]
