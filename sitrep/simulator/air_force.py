"""The air force's report types: reconnaissance video, radar detections and air tracks."""

import math
from random import Random

from sitrep.simulator.events import (
    ReportType,
    Row,
    coordinates,
    heading,
    land_force,
    near,
    sometimes,
    when,
)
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
    sentences,
    thousands,
    usually,
)

_FAST_KNOTS = 300


def _draw_video(rng: Random, exercise: Exercise, minute: int) -> list[Row]:
    row = when(exercise, minute) | near(rng, exercise.latitude, exercise.longitude)
    row["부대"] = rng.choice(exercise.friendly.recon_units)
    row["지역"] = rng.choice(exercise.places)
    row["센서"] = rng.choice(("EO", "IR", "SAR"))
    if rng.random() < 0.9:
        row |= land_force(rng, exercise)
        row["활동"] = sometimes(rng, 0.75, rng.choice(("집결", "이동", "은폐", "전개", "대기")))
    return [row]


def _word_video(rng: Random, rows: list[Row]) -> str:
    row = rows[0]
    if not row["종류"]:
        return (
            f"{iga(row['부대'])} {row['시각']}에 {row['지역']} 일대의 {row['센서']} 영상을 "
            f"판독한 결과 {usually(rng, '특이사항', '대항군 활동')} 없음."
        )
    enemy = f"대항군 {counted(row['종류'], row['수량'])}"
    activity = row["활동"] and f"{row['활동']} 중인 "
    verb = usually(rng, "식별", "확인")
    if row["부대"].endswith("판독반"):
        return sentences(
            f"{day(row['일자'])} {clock(row['시각'])} {row['부대']}의 {row['센서']} 영상 판독 "
            f"결과, {row['지역']} 일대({position(row)})에서 {iga(enemy)} {verb}됨.",
            row["활동"] and f"{row['활동']} 중인 것으로 {usually(rng, '판단', '추정')}됨.",
        )
    if row["센서"] == "SAR":
        return (
            f"{eun(row['부대'])} {row['시각']}에 {euro(row['센서'])} {row['지역']} 일대를 촬영함. "
            f"{position(row)}에서 {activity}{iga(enemy)} {verb}됨."
        )
    return (
        f"{eun(row['부대'])} {row['시각']}에 촬영한 {row['센서']} 영상에서 {activity}{eul(enemy)} "
        f"{verb}함. 위치는 {row['지역']} 일대 {position(row)}임."
    )


def _draw_detection(rng: Random, exercise: Exercise, minute: int) -> list[Row]:
    force = exercise.opposing
    kind = rng.choice(force.slow_aircraft + force.jets)
    is_jet = kind in force.jets
    altitude = rng.randrange(8000, 30000, 500) if is_jet else rng.randrange(500, 6000, 100)
    speed = rng.randrange(320, 560, 10) if is_jet else rng.randrange(60, 160, 10)
    # No distance ends in .5, where two ways of rounding would disagree.
    distance = f"{rng.randint(15, 180)}.{rng.choice('12346789')}"
    row = when(exercise, minute) | {
        "부대": rng.choice(exercise.friendly.radar_sites),
        "항적번호": f"TN{rng.randint(1000, 9999)}",
        "종류": sometimes(rng, 0.8, kind),
        "수량": str(rng.randint(1, 4)),
        "방위": heading(rng),
        "거리": distance,
        "고도": sometimes(rng, 0.85, altitude),
        "속력": sometimes(rng, 0.8, speed),
    }
    return [row]


def _word_detection(rng: Random, rows: list[Row]) -> str:
    row = rows[0]
    kind = f"대항군 {row['종류']}" if row["종류"] else "미상 항공기"
    altitude = row["고도"] and f"고도 {thousands(row['고도'])}피트에서 "
    verb = usually(rng, "탐지", "포착")
    if row["부대"].endswith("기지"):
        aircraft = counted_in_words(kind, row["수량"])
        speed = row["속력"] and f"{pace(row['속력'], _FAST_KNOTS)}으로 "
        detection = (
            f"{eun(row['부대'])} {row['시각']}에 {compass(row['방위'])}쪽 약 "
            f"{round(float(row['거리']))}km 상공에서 {eul(aircraft)} {verb}함."
        )
    else:
        aircraft = counted(kind, row["수량"])
        speed = row["속력"] and f"{row['속력']}노트로 "
        detection = (
            f"{clock(row['시각'])} {row['부대']} 기준 방위 {row['방위']}도, 거리 "
            f"{row['거리']}km에서 {iga(aircraft)} {verb}됨."
        )
    if altitude or speed:
        return f"{detection} 항적 {eun(row['항적번호'])} {altitude}{speed}비행 중임."
    return f"{detection} 항적번호 {eul(row['항적번호'])} 부여함."


def _draw_track(rng: Random, exercise: Exercise, minute: int) -> list[Row]:
    shared = {
        "부대": rng.choice(exercise.friendly.air_defence),
        "항적번호": f"TN{rng.randint(1000, 9999)}",
        "종류": rng.choice(exercise.opposing.slow_aircraft),
    }
    number, altitude = str(rng.randint(1, 4)), rng.randrange(1500, 5000, 100)
    latitude = exercise.latitude + rng.uniform(-0.2, 0.2)
    longitude = exercise.longitude + rng.uniform(-0.2, 0.2)
    course = rng.uniform(0, math.tau)
    rows: list[Row] = []
    for _ in range(rng.randint(2, 6)):
        row = when(exercise, minute) | shared | coordinates(latitude, longitude)
        row["수량"] = sometimes(rng, 0.8, number) if rows else number
        row["고도"] = sometimes(rng, 0.8, altitude + rng.randrange(-500, 600, 100))
        rows.append(row)
        elapsed = rng.randint(1, 3)
        minute += elapsed
        latitude += 0.025 * elapsed * math.cos(course)
        longitude += 0.03 * elapsed * math.sin(course)
    order = rng.random()
    if order < 0.25:
        rows.reverse()
    elif order < 0.4:
        rng.shuffle(rows)
    return rows


def _minute(row: Row) -> int:
    return int(row["시각"][:2]) * 60 + int(row["시각"][2:])


def _word_track(rng: Random, rows: list[Row]) -> str:
    by_time = sorted(rows, key=_minute)
    first, last = by_time[0], by_time[-1]
    aircraft = counted(first["종류"], first["수량"])
    if first["부대"].endswith("소대"):
        return (
            f"{eun(first['부대'])} {first['시각']}부터 {last['시각']}까지 {position(first)}에서 "
            f"{euro(position(last))} {usually(rng, '이동', '비행')}하는 {eul(aircraft)} 추적함. "
            f"항적 {eun(first['항적번호'])} {_minute(last) - _minute(first)}분 동안 "
            f"총 {len(rows)}회 포착됨."
        )
    altitudes = [int(row["고도"]) for row in rows if row["고도"]]
    caveat = "확인된 " if len(altitudes) < len(rows) else ""
    return sentences(
        f"{eun(first['부대'])} 항적 {eul(first['항적번호'])} 총 {len(rows)}회 "
        f"{usually(rng, '포착', '탐지')}함.",
        f"{iga(aircraft)} {first['시각']} {position(first)}에서 {last['시각']} "
        f"{euro(position(last))} 이동함.",
        f"{caveat}최저 고도는 {min(altitudes):,}피트임." if altitudes else "",
    )


RECON_VIDEO = ReportType(
    "recon_video",
    3400,
    ("일자", "시각", "부대", "센서", "지역", "위도", "경도", "종류", "수량", "활동"),
    _draw_video,
    _word_video,
)
RADAR_DETECTION = ReportType(
    "radar_detection",
    301,
    ("일자", "시각", "부대", "항적번호", "종류", "수량", "방위", "거리", "고도", "속력"),
    _draw_detection,
    _word_detection,
)
AIR_TRACK = ReportType(
    "air_track",
    59,
    ("일자", "시각", "부대", "항적번호", "위도", "경도", "종류", "수량", "고도"),
    _draw_track,
    _word_track,
)
