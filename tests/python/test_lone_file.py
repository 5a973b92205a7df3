"""A project of one file has its generated tests, and not those of the files beside it."""

LAMP = """system Lamp {
  tick 10 ms
  input switch: bool
  output lit: bool
  lit = prev switch
}
goal "%s" { lit }
"""


def test_a_lone_file_runs_its_own_generated_tests(document, tmp_path):
    goals = {"lamp": "FIRST", "lamp-two": "SECOND"}
    for stem, goal in goals.items():
        (tmp_path / f"{stem}.ib").write_text(LAMP % goal)
        tests = document("generate", f"{stem}.ib")["tests"]
        assert [test["file"] for test in tests] == [f"generated/{stem}/goals.ib"]
    for stem, goal in goals.items():
        assert [case["name"] for case in document("run", f"{stem}.ib")["cases"]] == [f"Goal {goal}"]
        assert document("generate", f"{stem}.ib")["tests"] == []
