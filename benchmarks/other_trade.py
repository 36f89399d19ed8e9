"""Invent a bakery's delivery log: a trade whose words stand nowhere in the library."""

import csv
from pathlib import Path
from random import Random

_FIELDS = ("차량", "거래처", "도착", "주문수량", "납품수량", "검수결과")
_TOWNS = ("망원", "연희", "성수", "잠실", "목동", "혜화", "신림", "공덕", "상암", "수유", "방배")
_SHOPS = ("마트", "카페", "호텔", "식당", "매점")

Row = dict[str, str]


def write_log(path: Path, tables: int, seed: int, with_reports: bool) -> dict[str, str]:
    """Write a CSV log, a van's round to a table, and return each `report_id`'s true report.

    Without reports, the `report` column is empty. Different seeds share no ids.
    """
    rng = Random(seed)
    reports = {}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["report_id", "report_type", *_FIELDS, "report"])
        for number in range(1, tables + 1):
            report_id, rows = f"B{seed}-{number:04}", _draw(rng)
            reports[report_id] = _word(rows)
            for index, row in enumerate(rows):
                report = reports[report_id] if with_reports and not index else ""
                writer.writerow([report_id, "delivery_round", *map(row.get, _FIELDS), report])
    return reports


def _draw(rng: Random) -> list[Row]:
    stops = rng.randint(2, 6)
    delivered = rng.sample(range(8, 90), stops)
    if rng.random() < 0.15:
        first, second = rng.sample(range(stops), 2)
        delivered[first] = delivered[second] = max(delivered)
    van, minute = f"{rng.randint(1, 30)}호차", rng.randrange(4 * 60, 14 * 60)
    rows = []
    for town, boxes in zip(rng.sample(_TOWNS, stops), delivered, strict=True):
        cells = (
            van,
            town + rng.choice(_SHOPS),
            f"{minute // 60:02}:{minute % 60:02}",
            str(boxes + (rng.randint(1, 12) if rng.random() < 0.45 else 0)),
            str(boxes),
            rng.choices(("정상", "파손", "오배송"), (6, 3, 1))[0],
        )
        rows.append(dict(zip(_FIELDS, cells, strict=True)))
        minute += rng.randint(9, 45)
    rng.shuffle(rows)
    return rows


def _word(rows: list[Row]) -> str:
    minutes = [int(row["도착"][:2]) * 60 + int(row["도착"][3:]) for row in rows]
    delivered = [int(row["납품수량"]) for row in rows]
    most = max(delivered)
    short = sum(int(row["주문수량"]) for row in rows) - sum(delivered)
    damaged = sum(row["검수결과"] == "파손" for row in rows)
    largest = rows[delivered.index(most)]["거래처"]
    sentences = (
        f"{rows[0]['차량']}는 {max(minutes) - min(minutes)}분 동안 {len(rows)}곳에 "
        f"빵 {sum(delivered)}상자를 배송함.",
        f"{largest} 물량이 {most}상자로 가장 많음."
        if delivered.count(most) == 1
        else f"최대 물량은 {most}상자로 여러 곳이 같음.",
        f"주문보다 {short}상자 부족함." if short else "주문 전량을 채움.",
        f"파손은 {damaged}곳에서 발생함." if damaged else "파손은 없음.",
    )
    return " ".join(sentences)
