"""The navy's report type: what ships and coastal posts see at sea."""

from random import Random

from sitrep.simulator.events import ReportType, Row, heading, near, sometimes, when
from sitrep.simulator.particles import eul, eun, euro, iga
from sitrep.simulator.scenario import Exercise
from sitrep.simulator.wording import (
    clock,
    compass,
    counted,
    counted_in_words,
    day,
    pace,
    position,
    position_in_minutes,
    sentences,
    usually,
)

_FAST_KNOTS = 20


def _draw_observation(rng: Random, exercise: Exercise, minute: int) -> list[Row]:
    force = exercise.friendly
    row = when(exercise, minute) | near(rng, exercise.latitude, exercise.sea_longitude)
    row["부대"] = rng.choice(force.ships + force.patrol_squadrons + force.coastal_posts)
    if rng.random() < 0.92:
        row["종류"] = rng.choice(exercise.opposing.vessels)
        row["수량"] = str(rng.randint(1, 6))
        row["침로"] = sometimes(rng, 0.88, heading(rng))
        row["속력"] = sometimes(rng, 0.8, rng.randint(5, 34))
        row["표적번호"] = sometimes(rng, 0.55, f"S-{rng.randint(100, 999)}")
    return [row]


def _word_observation(rng: Random, rows: list[Row]) -> str:
    row = rows[0]
    if not row["종류"]:
        return (
            f"{eun(row['부대'])} {row['시각']} 현재 {position(row)} 해상에서 "
            f"{usually(rng, '접촉물', '특이사항')} 없음."
        )
    vessels = f"대항군 {counted(row['종류'], row['수량'])}"
    if row["부대"].endswith("함"):
        return _from_ship(rng, row, vessels)
    if row["부대"].endswith("편대"):
        return _from_patrol(rng, row, vessels)
    return _from_coast(rng, row)


def _from_ship(rng: Random, row: Row, vessels: str) -> str:
    course = f"{compass(row['침로'])}쪽으로 " if row["침로"] else ""
    speed = f"{row['속력']}노트로 " if row["속력"] else ""
    moving = f"{course}{speed}{usually(rng, '항해', '이동')} 중인 " if course or speed else ""
    return sentences(
        f"{eun(row['부대'])} {row['시각']}에 {position(row)} 해상에서 {moving}{eul(vessels)} "
        f"{usually(rng, '관측', '식별')}함.",
        row["표적번호"] and f"표적번호 {euro(row['표적번호'])} 지정함.",
    )


def _from_patrol(rng: Random, row: Row, vessels: str) -> str:
    target = row["표적번호"] and f"표적 {eun(row['표적번호'])} "
    if row["침로"] and row["속력"]:
        motion = (
            f"침로 {row['침로']}도, 속력 {row['속력']}노트로 "
            f"{pace(row['속력'], _FAST_KNOTS)} 기동 중임."
        )
    elif row["침로"]:
        motion = f"침로 {row['침로']}도로 기동 중이며 속력은 미상임."
    elif row["속력"]:
        motion = f"속력 {row['속력']}노트로 기동 중이며 침로는 미상임."
    else:
        motion = "침로와 속력이 확인되지 않음."
    return (
        f"{clock(row['시각'])} {iga(row['부대'])} {position(row)}에서 {eul(vessels)} "
        f"{usually(rng, '접촉', '발견')}함. {target}{motion}"
    )


def _from_coast(rng: Random, row: Row) -> str:
    vessels = f"대항군 {counted_in_words(row['종류'], row['수량'])}"
    course = f"{compass(row['침로'])} 방향으로 " if row["침로"] else ""
    speed = f"{pace(row['속력'], _FAST_KNOTS)} " if row["속력"] else ""
    return sentences(
        f"{day(row['일자'])} {clock(row['시각'])} {position_in_minutes(row)} 해상에서 "
        f"{iga(vessels)} {row['부대']}에 {usually(rng, '포착', '관측')}됨.",
        f"현재 {course}{speed}항해 중임." if course or speed else "",
        row["표적번호"] and f"표적 {eul(row['표적번호'])} 계속 감시 중임.",
    )


WARSHIP_OBSERVATION = ReportType(
    "warship_observation",
    7000,
    ("일자", "시각", "부대", "위도", "경도", "종류", "수량", "침로", "속력", "표적번호"),
    _draw_observation,
    _word_observation,
)
