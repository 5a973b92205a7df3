"""`generate` on a system with many outputs."""


def test_a_test_follows_the_outputs_near_its_goal_and_checks_the_rest_once(document, tmp_path):
    blinker = (
        "component Blinker { input go: bool; param rest: duration = 1 s; output lit: bool\n"
        "machine M { lit = false; state Dark { after rest when go -> Lit }\n"
        "state Lit { lit = true; after rest -> Dark } } }\n"
    )
    parts = "".join(f"part b{i}: Blinker(rest = {i + 2} ticks); b{i}.go = go\n" for i in range(100))
    goal = 'goal "G" { b90.lit }\n'
    (tmp_path / "s.ib").write_text(f"{blinker}system S {{ tick 1 s; input go: bool\n{parts}}}\n{goal}")
    assert document("generate", ".")["counts"]["covered"] == 1
    text = (tmp_path / "generated" / "goals.ib").read_text()
    assert [text.count(f"b{i}.lit") for i in (0, 50, 99)] == [1, 1, 1]
    assert text.count("b90.lit") > 2
    assert document("run", ".")["verdict"] == "passed"
