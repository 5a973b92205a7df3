"""The workbench's API, driven as CI would drive it."""

import array
import io
import json
import re
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from workbench_page import MISSION
from workbench_server import ENDLESS, LAG, serving


@pytest.fixture
def server(binary, every_verdict):
    with serving(binary, every_verdict) as server:
        yield server


def refusal(answer):
    status, body = answer
    return status, body["diagnostics"][0]["code"]


def save(server, path, text, base=None):
    return server.request("PUT", "/api/files", {"drafts": [{"path": path, "text": text, "base": base}]})


def run(server, **request):
    status, job = server.request("POST", "/api/runs", request)
    assert status == 202, job
    return server.finish(job)


def test_every_operation_needs_the_token_and_answers_as_described(server):
    _, description = server.request("GET", "/api/openapi.json")
    run(server)
    bodies = {"/api/preview": {"scenario": "Fails"}, "/api/generations": {"cover": ["decision"], "budget": 0.2}}
    bodies |= {"/api/debugger": {"case": "Fails"}, "/api/debugger/commands": {"command": "step"}}
    job = None
    for template, operations in description["paths"].items():
        for method, operation in operations.items():
            if template == "/api/debugger/commands":
                server.request("POST", "/api/debugger", bodies["/api/debugger"])
            values = {"id": job, "run": "last", "earlier": 1, "case": 0, "name": "junit.xml"}
            path, body = template.format(**values), bodies.get(template)
            for credentials in None, "Bearer " + "0" * 32:
                assert refusal(server.request(method.upper(), path, body, Authorization=credentials)) == (401, "IB1502")
            status, answer = server.request(method.upper(), path, body)
            assert str(status) in operation["responses"], (method, path, answer)
            if content := operation["responses"][str(status)]["content"].get("application/json"):
                jsonschema.validate(answer, content["schema"] | {"components": description["components"]})
            if status == 202:
                job = server.finish(answer)["id"]


def test_only_the_machines_that_were_written_are_described(binary, tmp_path):
    (tmp_path / "s.ib").write_text(MISSION + "fault Blind { received leak: stuck(false) }")
    with serving(binary, tmp_path) as server:
        [system] = server.request("GET", "/api/project")[1]["systems"]
    assert [machine["name"] for machine in system["machines"]] == ["Masks"]


def test_other_hosts_and_origins_are_refused(server):
    for path in "/", "/api/project":
        assert server.request("GET", path, Origin=server.origin)[0] == 200
        assert server.request("GET", path, Host=f"localhost:{server.port}")[0] == 200
        for headers in [
            {"Host": f"example.test:{server.port}"},
            {"Host": "127.0.0.1:1"},
            {"Origin": "http://example.test"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
        ]:
            assert refusal(server.request("GET", path, **headers)) == (403, "IB1503")


def test_only_sources_inside_the_project_are_written(binary, tmp_path):
    project, outside = tmp_path / "project", tmp_path / "outside"
    project.mkdir()
    outside.mkdir()
    (project / "lag.ib").write_text(LAG)
    (project / "link").symlink_to(outside)
    paths = ["../outside/a.ib", str(outside / "a.ib"), "link/a.ib", "link/new/a.ib", ".git/a.ib", "notes.txt", ""]
    with serving(binary, project) as server:
        for path in paths:
            assert refusal(save(server, path, "const A = 1\n")) == (403, "IB1506"), path
        assert server.request("GET", "/workbench/web/../Cargo.toml")[0] == 404
        assert save(server, "more/a.ib", "const A = 1\n")[0] == 200
    with serving(binary, project, "lag.ib") as server:
        assert refusal(save(server, "b.ib", "const B = 1\n")) == (403, "IB1506")
        [file] = server.request("GET", "/api/project")[1]["files"]
        assert save(server, file["path"], LAG + "const B = 1\n", file["hash"])[0] == 200
    assert list(outside.iterdir()) == []


def test_a_save_is_refused_when_invalid_or_in_conflict(server, every_verdict):
    [file] = server.request("GET", "/api/project")[1]["files"]
    path, text = every_verdict / file["path"], file["text"]
    assert save(server, file["path"], text + 'scenario "X" { check nothing }', file["hash"])[0] == 422
    assert refusal(save(server, file["path"], text + "// new")) == (409, "IB1507")
    assert path.read_text() == text
    path.write_text(text + "// theirs")
    assert refusal(save(server, file["path"], text + "// mine", file["hash"])) == (409, "IB1507")
    assert path.read_text() == text + "// theirs"


def test_a_run_is_that_of_the_command_line_and_its_pack_verifies(server, document, ironbird, every_verdict):
    result = run(server)["result"]
    expected = document("run", "--no-history", exit_code=4)
    assert (result["verdict"], result["counts"], result["run"]) == ("error", expected["counts"], 1)
    assert server.request("GET", "/api/history/1/files/run.json")[1] == expected
    _, page = server.request("GET", "/api/history/1/cases?verdict=failed,error&skip=1")
    assert page == {"total": 2, "cases": [{"index": 4, "case": expected["cases"][4]}]}
    zipfile.ZipFile(io.BytesIO(server.request("GET", "/api/history/1/files/pack.zip")[1])).extractall(
        every_verdict / "p"
    )
    assert ironbird("verify", every_verdict / "p").returncode == 0


def test_a_passed_case_is_traced_only_while_the_project_is_unchanged(server, every_verdict):
    run(server)
    assert server.request("GET", "/api/history/1/cases/1/trace")[1].splitlines()[-1] == b"0.02,2,50,3.0,2"
    source = every_verdict / "divider.ib"
    source.write_text(source.read_text().replace("1.5", "2.5"))
    assert refusal(server.request("GET", "/api/history/1/cases/1/trace")) == (422, "IB1509")
    assert server.request("GET", "/api/history/1/cases/2/trace")[0] == 200


def unpack(packed):
    """Each signal's values, by name."""
    header, body = packed.split(b"\n", 1)
    columns = {signal["name"]: [] for signal in json.loads(header)["signals"]}
    numbers = iter(array.array("d", body))
    for rows in numbers:
        for values in columns.values():
            runs = [(next(numbers), next(numbers)) for _ in range(int(next(numbers)))]
            runs = runs or [(1, next(numbers)) for _ in range(int(rows))]
            values.extend(value for length, value in runs for _ in range(int(length)))
    return columns


def test_a_packed_trace_has_the_values_of_the_csv(binary, tmp_path):
    (tmp_path / "s.ib").write_text(LAG + 'scenario "S" { run 80 s; set gain.u = -3; run 120 s; check lag.y < 0 }')
    with serving(binary, tmp_path) as server:
        csv, packed = (
            server.request("POST", f"/api/preview?format={f}", {"scenario": "S"})[1] for f in ("csv", "packed")
        )
        assert refusal(server.request("POST", "/api/preview?format=xml", {"scenario": "S"})) == (400, "IB1504")
    columns = list(zip(*(line.split(",")[1:-1] for line in csv.decode().splitlines()), strict=True))
    assert unpack(packed) == {name: list(map(float, values)) for name, *values in columns}
    assert len(packed) < len(csv) / 5


def test_one_run_at_a_time_and_stopping_keeps_its_evidence(binary, document, tmp_path):
    (tmp_path / "s.ib").write_text(ENDLESS)
    with serving(binary, tmp_path) as server:
        _, job = server.request("POST", "/api/runs")
        assert refusal(server.request("POST", "/api/runs")) == (409, "IB1508")
        server.request("DELETE", f"/api/runs/{job['id']}")
        assert server.finish(job)["result"]["verdict"] == "cancelled"
        server.request("POST", "/api/runs")
    assert [past["verdict"] for past in document("history")["runs"]] == ["cancelled"] * 2


def test_the_debugger_takes_one_command_at_a_time_and_ends_with_the_server(binary, tmp_path):
    (tmp_path / "s.ib").write_text(ENDLESS)
    with ThreadPoolExecutor() as pool, serving(binary, tmp_path) as server:

        def command(name, **more):
            return server.request("POST", "/api/debugger/commands", {"command": name, **more})

        def run_on():
            running = pool.submit(command, "continue")
            while not (running.done() or server.request("GET", "/api/debugger")[1]["running"]):
                time.sleep(0.01)
            return running

        assert refusal(command("step")) == (404, "IB1510")
        server.request("POST", "/api/debugger")
        assert command("until", condition="n == 7")[1]["state"]["signals"] == {"n": 7}
        assert command("until", condition="m == 7")[0] == 422
        assert refusal(command("leap")) == (400, "IB1504")
        running = run_on()
        assert refusal(command("step")) == (409, "IB1508")
        server.request("DELETE", "/api/debugger/commands")
        assert running.result()[1]["state"]["reason"] == "interrupted"
        assert command("back")[1]["state"]["tick"] == 7
        run_on()


def test_mistakes_get_their_codes(server, ironbird, every_verdict):
    for body in b"{", {"scenarios": ["Fails"]}, {"selection": {"scenario": "Fails"}}:
        assert refusal(server.request("POST", "/api/runs", body)) == (400, "IB1504")
    assert server.request("POST", "/api/runs", {"selection": {"scenarios": ["Nothing"]}})[0] == 422
    assert refusal(server.request("POST", "/api/generations", {"budget": -1})) == (400, "IB1504")
    assert refusal(server.request("PUT", "/api/files", b"", **{"Content-Length": str(1 << 30)})) == (400, "IB1504")
    for path in "runs/7", "history/7", "nothing":
        assert server.request("GET", f"/api/{path}")[0] == 404
    taken = ironbird("serve", every_verdict, "--port", server.port)
    assert taken.returncode == 2
    assert re.search("IB1501.*cannot listen", taken.stderr)
