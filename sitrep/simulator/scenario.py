"""Invent exercises: a date, an area, friendly units and an opposing force."""

from dataclasses import dataclass
from datetime import date
from random import Random

NAME_HEADS = ("솔", "달", "별", "늘", "샛", "은", "갈", "눈", "돌", "봄", "새", "해")
NAME_TAILS = ("내", "빛", "뫼", "여울", "마루", "가람", "누리", "바람", "이슬", "노을")
PLACE_KINDS = ("리", "골", " 고개", " 나루", " 계곡", " 삼거리")
_VEHICLES = ("전차", "장갑차", "T-80", "T-72", "BMP-3", "BTR-80A", "K-21 장갑차", "트럭")
_GUNS = ("자주포", "견인포", "방사포", "박격포", "K-9 자주포")
_TROOPS = ("보병", "정찰병", "특수전 요원")
_VESSELS = ("호위함", "초계함", "경비정", "상륙함", "어뢰정", "공기부양정", "소해함", "수송선")
_SLOW_AIRCRAFT = ("헬기", "무인기", "Mi-8", "Mi-24", "AN-2")
_JETS = ("전투기", "정찰기", "MiG-29", "MiG-21", "Su-25", "Su-27M")
OPPOSING_KINDS = _VEHICLES + _GUNS + _TROOPS + _VESSELS + _SLOW_AIRCRAFT + _JETS


@dataclass(frozen=True)
class FriendlyForce:
    battalions: tuple[str, ...]
    scouts: tuple[str, ...]
    ships: tuple[str, ...]
    patrol_squadrons: tuple[str, ...]
    coastal_posts: tuple[str, ...]
    recon_units: tuple[str, ...]
    uav_units: tuple[str, ...]
    radar_sites: tuple[str, ...]
    air_defence: tuple[str, ...]


@dataclass(frozen=True)
class OpposingForce:
    units: tuple[str, ...]
    vehicles: tuple[str, ...]
    guns: tuple[str, ...]
    troops: tuple[str, ...]
    vessels: tuple[str, ...]
    slow_aircraft: tuple[str, ...]
    jets: tuple[str, ...]


@dataclass(frozen=True)
class Exercise:
    exercise_id: str
    date: date
    latitude: float
    longitude: float
    sea_longitude: float
    places: tuple[str, ...]
    friendly: FriendlyForce
    opposing: OpposingForce


def invent_exercise(rng: Random, exercise_id: str, held_on: date) -> Exercise:
    return Exercise(
        exercise_id=exercise_id,
        date=held_on,
        latitude=rng.uniform(35.6, 37.7),
        longitude=rng.uniform(127.0, 128.6),
        sea_longitude=rng.choice((124.6, 130.0)) + rng.uniform(0, 0.8),
        places=tuple(_name(rng) + rng.choice(PLACE_KINDS) for _ in range(6)),
        friendly=_friendly_force(rng),
        opposing=_opposing_force(rng),
    )


def _name(rng: Random) -> str:
    return rng.choice(NAME_HEADS) + rng.choice(NAME_TAILS)


def _numbered(rng: Random, pattern: str, count: int, highest: int) -> tuple[str, ...]:
    return tuple(pattern.format(n) for n in sorted(rng.sample(range(1, highest + 1), count)))


def _friendly_force(rng: Random) -> FriendlyForce:
    return FriendlyForce(
        battalions=_numbered(rng, "{}대대", 3, 9) + _numbered(rng, "{}전차대대", 1, 40),
        scouts=("수색중대", *_numbered(rng, "{}관측소", 2, 30)),
        ships=tuple(f"{_name(rng)}함" for _ in range(4)),
        patrol_squadrons=_numbered(rng, "{}고속정편대", 2, 60),
        coastal_posts=(f"{_name(rng)} 해안감시소",),
        recon_units=_numbered(rng, "{}정찰비행대대", 2, 90) + _numbered(rng, "{}영상판독반", 1, 9),
        uav_units=_numbered(rng, "{}무인기중대", 1, 20) + _numbered(rng, "{}군단 정보대", 1, 20),
        radar_sites=(f"{_name(rng)} 레이더기지", *_numbered(rng, "{}방공관제대", 1, 50)),
        air_defence=("방공소대", *_numbered(rng, "{}방공중대", 1, 20)),
    )


def _opposing_force(rng: Random) -> OpposingForce:
    return OpposingForce(
        units=_numbered(rng, "{}기계화대대", 2, 90) + _numbered(rng, "{}보병연대", 1, 90),
        vehicles=tuple(rng.sample(_VEHICLES, 4)),
        guns=tuple(rng.sample(_GUNS, 2)),
        troops=tuple(rng.sample(_TROOPS, 1)),
        vessels=tuple(rng.sample(_VESSELS, 4)),
        slow_aircraft=tuple(rng.sample(_SLOW_AIRCRAFT, 2)),
        jets=tuple(rng.sample(_JETS, 2)),
    )
