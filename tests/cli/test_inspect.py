"""`sitrep inspect`: from a bare log to reports, with nothing typed."""

import csv
import math
import tomllib
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

import pytest

from tests.workspaces import json_lines

START = datetime(2026, 3, 14, 6)
AIS = ("BaseDateTime", "MMSI", "LAT", "LON", "COG", "SOG")
EVENT = """<Event><Time>{}</Time><Location><Longitude>8.3</Longitude><Latitude>51.9</Latitude>
</Location><PrimaryObject ID="{}"><Type>{}</Type><Name>{}</Name><Coalition>Allies</Coalition>
</PrimaryObject><Action>{}</Action></Event>"""


def write(name, header, lines):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *lines])
    return name


def tracks(name="ships.csv", header=AIS):
    """Three ships on straight courses, at 6, 12 and 18 knots."""
    lines = []
    for minute in range(60):
        for ship in (1, 2, 3):
            knots, course = 6 * ship + minute % 2 / 10, 100 * ship - 55
            degrees = 6 * ship * minute / 3600
            north = 35 + ship / 4 + degrees * math.cos(math.radians(course))
            east = 129 + degrees * math.sin(math.radians(course)) / math.cos(math.radians(north))
            at = START + timedelta(minutes=minute)
            cells = f"{north:.6f}", f"{east:.6f}", course + minute % 3, knots
            lines.append([at, 440_000_000 + ship, *cells])
    return write(name, header, lines)


def events(seed=0, header=("일시", "진영", "부대", "사건", "부상", "비고")):
    random, at, lines = Random(seed), START, []
    for _ in range(120):
        at += timedelta(seconds=random.randint(1, 200))
        unit = random.choice([("청군", "1대대"), ("청군", "수색중대"), ("홍군", "71연대")])
        event = random.choice(("사격", "피격", "기동"))
        hurt = random.randint(0, 9) if event == "피격" else ""
        lines.append([at, *unit, event, hurt, random.choice([""] * 9 + ["통신 두절로 보고 지연"])])
    return write("events.csv", header, lines)


@pytest.fixture
def here(cli):
    assert cli("init", "--preset", "tiny")[0] == 0
    return cli


def found(cli, *arguments):
    code, out, err = cli("inspect", *arguments, "--format", "jsonl")
    assert code == 0, err
    return json_lines(out)[0]


def reports(cli, log):
    """Each must be prose, and wholly proved."""
    written = json_lines(cli("write", log, "--format", "jsonl")[1])
    assert {(one["written_by"], bool(one["flags"])) for one in written} == {("template", False)}
    assert {own["verdict"] for one in written for own in one["statements"]} == {"proved"}
    return {one["report_id"]: one["report"] for one in written}


def test_it_needs_no_workspace_and_writes_nothing(cli, tmp_path):
    code, out, _ = cli("inspect", tracks())
    assert code == 0
    assert "the profile ais" in out and "latitude" in out and "이동함" in out
    assert [path.name for path in tmp_path.iterdir()] == ["ships.csv"]


def test_a_track_says_who_when_where_how_far_and_how_fast(here):
    found(here, tracks(), "--apply", "--minutes", "60")
    assert reports(here, "ships.csv")["440000001@2026-03-14T06:00"] == (
        "MMSI 440000001 선박은 3월 14일 06시 00분부터 06시 59분까지 "
        "북위 35도 15분 00초 동경 129도 00분 00초에서 "
        "북위 35도 19분 10초 동경 129도 05분 07초까지 이동함. "
        "이동거리는 10.9km이며 직선거리로는 북동쪽 10.9km임. "
        "속력은 평균 6.1노트, 최고 6.1노트임. 최종 침로는 47도임."
    )


def test_columns_that_say_nothing_are_told_by_the_motion_and_each_guess_is_named(here):
    record = found(here, tracks(header="abcdef"), "--apply")
    roles = [one["part"] or one["role"] for one in record["columns"]]
    assert roles == ["time", "entity", "latitude", "longitude", "heading", "speed"]
    assert len(record["unsure"]) == 3 and "speed in kt" in record["unsure"][2]
    assert all("노트" in text for text in reports(here, "ships.csv").values())


@pytest.mark.parametrize("seed", range(3))
def test_events_go_by_kind_and_side_and_their_counts_add_up(here, seed):
    assert found(here, events(seed), "--apply")["group"]["by"] == ["사건", "진영"]
    texts = reports(here, "events.csv").values()
    assert sum(int(text.split("기록은 ")[1].split("건")[0]) for text in texts) == 120


def test_a_status_says_what_changed(here):
    lines = [
        [START + timedelta(minutes=10 * n), unit, "정상" if n < 3 else "정비중", 900 - 10 * n]
        for n in range(6)
        for unit in ("1대대", "2대대")
    ]
    found(here, write("fuel.csv", ("일시", "부대", "상태", "수위(m)"), lines), "--apply")
    assert reports(here, "fuel.csv")["1대대@2026-03-14T06:00"] == (
        "3월 14일 06시 00분부터 06시 50분까지 1대대의 기록은 6건임. "
        "06시 30분 상태가 정비중으로 바뀜. 수위는 900m에서 850m로 감소함."
    )


def test_an_observer_is_not_put_where_its_target_was(here):
    lines = [["01:10", "강릉함", "어선", 37.1, 129], ["02:10", "강릉함", "상선", 37.2, 129]]
    log = write("seen.csv", ("시각", "함명", "표적종류", "위도", "경도"), lines)
    assert "as events" in found(here, log)["basis"]


def test_a_debriefing_counts_aircraft_and_not_their_bounces(here):
    body = [(5, 1, "Aircraft", "F-16C", "HasLanded"), (9, 1, "Aircraft", "F-16C", "HasLanded")]
    body += [(20 + n, 2 + n, "Tank", "T-72B", "HasBeenDestroyed") for n in range(2)]
    Path("day.xml").write_text(
        "<Debriefing><Mission><MissionTime>1986-05-27T06:16:15Z</MissionTime></Mission>"
        f"<Events>{''.join(EVENT.format(*one) for one in body)}</Events></Debriefing>"
    )
    assert found(here, "day.xml", "--apply")["source"] == "tacview"
    assert list(reports(here, "day.xml").values()) == [
        "06시 16분경 Allies 측 항공기 F-16C가 2회 착륙함.",
        "06시 16분경 Allies 측 기갑차량 T-72B 2대가 파괴됨. "
        "최초 위치는 북위 51도 54분 동경 8도 18분임.",
    ]
    assert json_lines(here("write", "day.xml", "--format", "jsonl")[1])[0]["exercise_id"] == "day"


def test_applying_keeps_the_settings_as_typed_and_never_undoes_an_edit(here):
    typed = Path("sitrep.toml").read_text("utf-8")
    found(here, tracks(), "--apply")
    assert Path("sitrep.toml").read_text("utf-8").startswith(typed)
    path = Path("templates/ais.txt")
    path.write_text(path.read_text("utf-8").replace("선박은", "상선은"), "utf-8")
    assert "상선은" in found(here, "ships.csv", "--apply")["samples"][0]["report"]
    assert "--force" in here("inspect", "ships.csv", "--apply", "--minutes", "30")[2]
    # A further log of the kind joins the source, with its edits.
    assert "상선은" in found(here, tracks("later.csv"), "--apply")["samples"][0]["report"]
    sources = tomllib.loads(Path("sitrep.toml").read_text("utf-8"))["sources"]
    assert sources["ais"]["files"] == ["ships.csv", "later.csv"]
    found(here, "ships.csv", "--apply", "--force", "--minutes", "30")
    assert len(reports(here, "later.csv")) == 6 and "상선은" not in path.read_text("utf-8")


def test_a_saved_profile_is_recognised_in_another_workspace(here):
    found(here, events(), "--apply", "--name", "ours")
    path = Path("templates/ours.txt")
    path.write_text(path.read_text("utf-8").replace("기록은", "내역은"), "utf-8")
    here("init", "other", "--preset", "tiny")
    Path("other/profiles").mkdir()
    found(here, "events.csv", "--save", "other/profiles/ours.toml")
    record = found(here, Path("events.csv").rename("x.csv"), "--apply", "--home", "other")
    assert record["basis"] == "the profile ours" and "내역은" in record["samples"][0]["report"]


def test_a_header_stays_text(here):
    header = ("일시", "진영", "부대 {x} [[`", "사건", 'a"b|c: }', "# 비고\\")
    found(here, events(header=header), "--apply")
    written = json_lines(here("write", "events.csv", "--format", "jsonl")[1])
    assert {one["written_by"] for one in written} == {"template"}
    assert any("부대 {x}" in one["report"] for one in written)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--role", "LATT=latitude"), "no column LATT. It has: LAT"),
        (("--role", "LAT=north"), "LAT cannot be north"),
        (("--role", "LAT"), "not COLUMN=ROLE"),
        (("--name", "../up"), "cannot name a source"),
        (("--profile", "nato"), "no profile nato"),
        (("--profile", "ships.csv"), "not valid UTF-8 TOML"),
        (("--profile", "tacview"), "no column 사건"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(here, arguments, cause):
    before = Path("sitrep.toml").read_bytes()
    code, _, err = here("inspect", tracks(), "--apply", *arguments)
    assert code == 1 and cause in err
    assert Path("sitrep.toml").read_bytes() == before and not Path("templates").exists()


def test_a_large_log_with_no_source_points_here(here):
    for command in (("write", tracks()), ("ingest", "ships.csv", "--dry-run")):
        assert "`sitrep inspect " in "".join(here(*command)[1:])
    found(here, "ships.csv", "--apply")
    assert "sitrep inspect" not in here("write", "ships.csv")[2]


@pytest.mark.real_data
def test_the_real_debriefing_gives_short_proved_reports_of_every_loss(here, shared):
    found(here, shared / "data/tacview", "--apply")
    texts = reports(here, shared / "data/tacview")
    assert len(texts) <= 400 and max(map(len, texts.values())) <= 600
    lost = Counter()
    for name, text in texts.items():
        if "대가" in text and "파괴됨" in text:
            lost[name.partition("@")[0].partition("/")[2]] += int(text.split("대가")[0].split()[-1])
    kinds = ("Allies/Aircraft", "Allies/Tank", "Enemies/Aircraft", "Enemies/Tank")
    assert [lost[kind] for kind in kinds] == [33, 30, 37, 4]


@pytest.mark.real_data
@pytest.mark.parametrize(("name", "count"), [("CSV", 14), ("Sol", 235), ("UAV", 5), ("sumo", 14)])
def test_each_real_track_file_gives_short_proved_reports(here, shared, name, count):
    (log,) = (shared / "data/tracks").glob(f"{name}*")
    found(here, log, "--apply")
    texts = reports(here, log).values()
    assert len(texts) == count and max(map(len, texts)) < 300
