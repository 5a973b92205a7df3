"""A project of any size with what the waterworks lack: each node has a message, faults, a reset and a calibration."""

from pathlib import Path

NODE = """component Node {
  input heard: real
  output said: real
  machine Mode { state Boot { said = 1; after 20 ms -> Up }; state Up { said = min(heard + 1, 100) } }
}
"""
LAYOUT = "/begin RECORD_LAYOUT Word FNC_VALUES 1 UWORD ROW_DIR DIRECT /end RECORD_LAYOUT\n"


def write(folder: Path, nodes: int, frames: int) -> None:
    """Beside the project, `frames.log` has so many frames of its bus."""
    folder.mkdir(parents=True)

    def each(text: str) -> str:
        return "".join(text.replace("#", str(number)) for number in range(1, nodes + 1))

    messages = each('BO_ # M#: 2 Ecu\n SG_ Level : 0|16@1+ (0.5,0) [0|1000] "" Ecu\n')
    (folder / "bus.dbc").write_text(f'VERSION ""\nBU_: Ecu\n{messages}')
    objects = each('/begin CHARACTERISTIC k# "" VALUE 0 Word 0 NO_COMPU_METHOD 0 400 /end CHARACTERISTIC\n')
    (folder / "ecu.a2l").write_text(
        f'/begin PROJECT P "" /begin MODULE M ""\n{objects}{LAYOUT}/end MODULE /end PROJECT\n'
    )
    (folder / "ecu.c").write_text(each("unsigned short k# = 1;\n") + "double y;\nvoid step(void) { y = k1; }\n")
    gains = each("  param k#: real = 1\n")
    parts = each("  part n#: Node\n  can.M#.Level = n#.said\n  n#.heard = prev can.M#.Level\n")
    (folder / "model.ib").write_text(
        f"{NODE}component Ecu {{\n{gains}  output y: real\n  y = k1\n}}\n"
        'system Network {\n  tick 10 ms\n  part can: dbc("bus.dbc", every = 20 ms)\n  part ecu: Ecu\n'
        f'  part cal: a2l("ecu.a2l", ecu)\n  profile sil {{ ecu: c(sources = "ecu.c", step = "step") }}\n{parts}}}\n'
    )
    faults = each(
        "fault Loud# { sent can.M#.Level: offset(2) }\nfault Lost# { sent can.M#: drop }\n"
        "fault Deaf# { received can.M#.Level: offset(1) }\n"
    )
    steps = ["enable Loud#; enable Deaf#", "enable Lost#", "reset n#", "tune cal.k# = 2"]
    body = "".join(each(f"  {step}\n") + "  run 100 ms\n" for step in steps)
    (folder / "tests.ib").write_text(f'{faults}scenario "Everything fails" {{\n{body}  check ecu.y == 2\n}}\n')
    lines = (f"({at / 4000:.6f}) can0 {1 + at % nodes:03X}#{at % 256:02X}00\n" for at in range(frames))
    with (folder.parent / "frames.log").open("w") as log:
        log.writelines(lines)
