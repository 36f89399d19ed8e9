"""The army's report types: observation, engagements and corps UAV video."""

from collections import Counter
from random import Random

from sitrep.simulator.events import ReportType, Row, heading, land_force, near, sometimes, when
from sitrep.simulator.particles import eul, eun, euro, gwa, iga
from sitrep.simulator.scenario import Exercise
from sitrep.simulator.wording import (
    clock,
    compass,
    counted,
    day,
    pace,
    position,
    sentences,
    thousands,
    usually,
)

_FAST_KMH = 30


def _draw_observation(rng: Random, exercise: Exercise, minute: int) -> list[Row]:
    row = when(exercise, minute) | near(rng, exercise.latitude, exercise.longitude)
    row["부대"] = rng.choice(exercise.friendly.battalions + exercise.friendly.scouts)
    if rng.random() < 0.85:
        row |= land_force(rng, exercise)
        row["이동방향"] = sometimes(rng, 0.5, heading(rng))
    return [row]


def _word_observation(rng: Random, rows: list[Row]) -> str:
    row = rows[0]
    if not row["종류"]:
        return f"{eun(row['부대'])} {row['시각']} 현재 {position(row)}에서 특이사항 없음."
    enemy = f"대항군 {counted(row['종류'], row['수량'])}"
    course = row["이동방향"] and f"{compass(row['이동방향'])}쪽으로"
    if row["부대"].endswith("관측소"):
        return sentences(
            f"{clock(row['시각'])} {position(row)}에서 {iga(enemy)} {row['부대']}에 "
            f"{usually(rng, '관측', '포착')}됨.",
            course and f"현재 {course} 이동 중임.",
        )
    moving = course and f"{course} 이동하는 "
    return (
        f"{eun(row['부대'])} {row['시각']}에 {position(row)}에서 {moving}{eul(enemy)} "
        f"{usually(rng, '관측', '식별')}함."
    )


def _draw_result(rng: Random, exercise: Exercise, minute: int) -> list[Row]:
    shared = when(exercise, minute) | {
        "지역": rng.choice(exercise.places),
        "상대부대": rng.choice(exercise.opposing.units),
    }
    units = rng.sample(exercise.friendly.battalions, rng.choice((1, 1, 1, 2, 2, 3, 3, 3, 4, 4)))
    if len(units) > 1:
        return [shared | row for row in _draw_losses(rng, units)]
    row = shared | {"부대": units[0], "손실인원": sometimes(rng, 0.75, rng.randint(1, 25))}
    if rng.random() < 0.85:
        row["종류"] = rng.choice(exercise.opposing.vehicles + exercise.opposing.guns)
        row["수량"] = str(rng.randint(1, 9))
    return [row]


def _draw_losses(rng: Random, units: list[str]) -> list[Row]:
    """A row for each unit. Some tables have a tie for most, a blank, or one unit in two rows."""
    losses = rng.sample(range(1, 26), len(units))
    oddity = rng.choices(("none", "tie", "blank", "repeat"), (52, 14, 14, 20))[0]
    if oddity == "tie":
        losses[0] = losses[1] = max(losses)
    # No share ends in .5, where two ways of rounding would disagree.
    if 200 * max(losses) % (2 * sum(losses)) == sum(losses):
        return _draw_losses(rng, units)
    cells = [(unit, str(loss)) for unit, loss in zip(units, losses, strict=True)]
    if oddity == "blank":
        cells[0] = units[0], ""
    elif oddity == "repeat":
        part = rng.randint(0, losses[0])
        cells[:1] = [(units[0], str(part)), (units[0], str(losses[0] - part))]
    rng.shuffle(cells)
    return [{"부대": unit, "손실인원": loss} for unit, loss in cells]


def _word_losses(rng: Random, rows: list[Row]) -> str:
    losses: Counter[str] = Counter()
    for row in rows:
        losses[row["부대"]] += int(row["손실인원"] or 0)
    total = losses.total()
    if pending := [row["부대"] for row in rows if not row["손실인원"]]:
        return f"아군 손실은 확인된 인원만 {total}명임. {pending[0]} 손실은 집계 중임."
    (worst, most), (runner_up, second), *others = losses.most_common()
    if most == min(losses.values()):
        detail = f"부대별 손실은 각각 {most}명으로 같음."
    elif most == second:
        detail = f"부대별 최대 손실은 {most}명임."
    elif not others:
        detail = f"{worst} 손실이 {runner_up}보다 {most - second}명 많음."
    elif len(others) == 1:
        detail = f"{worst} 손실이 {most}명으로 가장 많음."
    else:
        detail = f"{worst} 손실이 {most}명으로 가장 많으며 전체의 {round(100 * most / total)}%임."
    return f"아군 손실은 {usually(rng, '총', '모두')} {total}명임. {detail}"


def _word_result(rng: Random, rows: list[Row]) -> str:
    row = rows[0]
    opponent = f"대항군 {row['상대부대']}"
    if len(rows) > 1:
        return sentences(
            f"{row['부대']} 등 {len({row['부대'] for row in rows})}개 부대는 {row['시각']}에 "
            f"{row['지역']} 일대에서 {gwa(opponent)} 교전함.",
            _word_losses(rng, rows),
        )
    loss = f"아군 손실은 {row['손실인원']}명임." if row["손실인원"] else "아군 손실은 집계 중임."
    if not row["종류"]:
        return (
            f"{eun(row['부대'])} {row['시각']}에 {row['지역']} 일대에서 {gwa(opponent)} "
            f"교전하였으나 전과는 확인되지 않음. {loss}"
        )
    destroyed = counted(row["종류"], row["수량"])
    verb = usually(rng, "격파", "파괴")
    if "전차" in row["부대"]:
        return (
            f"{day(row['일자'])} {clock(row['시각'])} {row['지역']} 교전 결과, {opponent}의 "
            f"{iga(destroyed)} {row['부대']}에 의해 {verb}됨. {loss}"
        )
    return (
        f"{eun(row['부대'])} {row['시각']}에 {row['지역']} 일대에서 {gwa(opponent)} 교전하여 "
        f"{eul(destroyed)} {verb}함. {loss}"
    )


def _draw_situation(rng: Random, exercise: Exercise, minute: int) -> list[Row]:
    row = when(exercise, minute) | land_force(rng, exercise)
    row["부대"] = rng.choice(exercise.friendly.battalions)
    row["지역"] = rng.choice(exercise.places)
    row["작전형태"] = rng.choice(("공격", "방어", "매복"))
    row["방위"] = heading(rng)
    row["거리"] = sometimes(rng, 0.75, rng.randrange(300, 4000, 100))
    row["지원요청"] = sometimes(rng, 0.5, rng.choice(("포병 사격", "공격헬기", "의무 후송")))
    return [row]


def _word_situation(rng: Random, rows: list[Row]) -> str:
    row = rows[0]
    distance = row["거리"] and f" {thousands(row['거리'])}m 지점"
    bearing = f"{compass(row['방위'])}쪽{distance}"
    enemy = counted(row["종류"], row["수량"])
    if row["작전형태"] == "공격":
        situation = (
            f"{eun(row['부대'])} {row['시각']} 현재 {row['지역']} {bearing}의 대항군 "
            f"{eul(enemy)} 공격 중임."
        )
    elif row["작전형태"] == "방어":
        situation = (
            f"{clock(row['시각'])} 대항군 {iga(enemy)} {row['지역']} {bearing}에서 "
            f"{usually(rng, '공격', '접근')}해 옴. {eun(row['부대'])} 진지에서 방어 중임."
        )
    else:
        situation = (
            f"{row['지역']}에 매복 중이던 {eun(row['부대'])} {row['시각']}에 {bearing}의 대항군 "
            f"{gwa(enemy)} 교전을 {usually(rng, '개시', '시작')}함."
        )
    return sentences(situation, row["지원요청"] and f"{row['지원요청']} 지원을 요청함.")


def _draw_uav_video(rng: Random, exercise: Exercise, minute: int) -> list[Row]:
    row = when(exercise, minute)
    row["부대"] = rng.choice(exercise.friendly.uav_units)
    row["기체번호"] = f"UAV-{rng.randint(1, 40)}{rng.choice('ABLMN')}"
    row["지역"] = rng.choice(exercise.places)
    if rng.random() < 0.88:
        row |= land_force(rng, exercise)
        row["이동방향"] = sometimes(rng, 0.7, heading(rng))
        if row["이동방향"] and row["종류"] in exercise.opposing.vehicles:
            row["속도"] = sometimes(rng, 0.85, rng.randrange(10, 60, 5))
    return [row]


def _word_uav_video(rng: Random, rows: list[Row]) -> str:
    row = rows[0]
    if not row["종류"]:
        return (
            f"{eun(row['부대'])} {row['시각']}에 {euro(row['기체번호'])} {row['지역']} 일대를 "
            "정찰하였으나 대항군은 식별되지 않음."
        )
    enemy = f"대항군 {counted(row['종류'], row['수량'])}"
    speed = row["속도"] and f"시속 {row['속도']}km로 {pace(row['속도'], _FAST_KMH)} "
    motion = row["이동방향"] and f"표적은 {compass(row['이동방향'])}쪽으로 {speed}이동 중임."
    verb = usually(rng, "식별", "확인")
    if row["부대"].endswith("중대"):
        sighting = (
            f"{row['부대']} 소속 {iga(row['기체번호'])} {row['시각']}에 {row['지역']} 상공에서 "
            f"{eul(enemy)} {verb}함."
        )
    else:
        sighting = (
            f"{eun(row['부대'])} {clock(row['시각'])} {row['기체번호']} 영상을 판독하여 "
            f"{row['지역']} 일대의 {eul(enemy)} {verb}함."
        )
    return sentences(sighting, motion)


GROUND_OBSERVATION = ReportType(
    "ground_observation",
    500,
    ("일자", "시각", "부대", "위도", "경도", "종류", "수량", "이동방향"),
    _draw_observation,
    _word_observation,
)
ENGAGEMENT_RESULT = ReportType(
    "engagement_result",
    460,
    ("일자", "시각", "부대", "지역", "상대부대", "종류", "수량", "손실인원"),
    _draw_result,
    _word_result,
)
ENGAGEMENT_SITUATION = ReportType(
    "engagement_situation",
    420,
    ("일자", "시각", "부대", "지역", "작전형태", "종류", "수량", "방위", "거리", "지원요청"),
    _draw_situation,
    _word_situation,
)
UAV_VIDEO = ReportType(
    "uav_video",
    360,
    ("일자", "시각", "부대", "기체번호", "지역", "종류", "수량", "이동방향", "속도"),
    _draw_uav_video,
    _word_uav_video,
)
