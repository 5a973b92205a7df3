"""`explore` and `generate` keep to the assumptions of a part that C replaces, and read nothing that is gone."""

import pytest

CODE = 'c(sources = "twice.c", step = "twice")'


@pytest.fixture
def write(tmp_path):
    def write(in_part="", in_system="", rest=""):
        (tmp_path / "twice.c").write_text("double u, y;\nvoid twice(void) { y = 2 * u; }\n")
        (tmp_path / "s.ib").write_text(
            f"component Twice {{ input u: real in 0..10; output y: real; var h: real; h = u; y = 2 * h\n{in_part} }}\n"
            f"system S {{ tick 1 s; part p: Twice from {CODE}\n{in_system} }}\n"
            f'requirement "R" {{ always(p.y < 12) }}\nscenario "Any" {{ open p.u in 0..10 = 1; run 3 s }}\n{rest}\n'
        )

    return write


def test_a_replaced_part_keeps_its_assumptions(document, write):
    write(in_part="assume u < 5 and not rising(u > 4)", rest='goal "Low" { p.y > 6 }\ngoal "High" { p.y > 9 }')
    assert document("explore", "--simulations", "60")["scenarios"][0]["rejected"] > 0
    done = document("generate", "--budget", "2s", exit_code=3)
    assert {name: one["status"] for name, one in done["obligations"].items()} == {"Low": "covered", "High": "unknown"}
    assert done["requirements"]["R"]["status"] == "unknown"


@pytest.mark.parametrize("where", [{"in_system": "assume p.h >= p.u"}, {"in_part": "assume not rising(h > 1)"}])
def test_an_assumption_on_what_is_unbound_stops_a_search_and_no_run(document, write, where):
    write(**where)
    for command in ("explore", "generate"):
        assert document(command, exit_code=2)["diagnostics"][0]["code"] == "IB0703"
    document("run")


def test_a_goal_on_what_is_unbound_is_refused(document, write):
    write(rest='goal "Stale" { p.h == 0 and p.u > 1 }')
    assert document("generate", exit_code=2)["diagnostics"][0]["code"] == "IB0703"
