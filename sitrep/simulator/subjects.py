"""What synthetic documents are about, and the facts that each kind can state.

In a template, `{v}` is the fact's value and `{name}` the subject. `{v:은}` adds the particle.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Detail:
    """A document says it as `sentence`; an analyst asks `question` and says it as `claim`."""

    values: Sequence[object]
    sentence: str
    question: str
    claim: str


@dataclass(frozen=True)
class Subject:
    """Every document states the first three facts, and its summary the second and third."""

    code: str
    name: str
    title: str
    facts: tuple[Detail, ...]
    summary: str


NAMES = tuple(
    head + tail
    for head in ("솔", "달", "별", "늘", "샛", "은", "갈", "눈", "돌", "봄", "새", "해")
    for tail in ("내", "빛", "뫼", "여울", "마루", "가람", "누리", "바람", "이슬", "노을")
)
_PLACES = tuple(f"{name}리" for name in NAMES[::7])
_MAKERS = tuple(f"{name}정밀" for name in NAMES[3::11])
_OFFICERS = tuple(f"{family}{name}" for family in "김이박최" for name in ("도현", "서준", "지안"))
_SIDES = ("북쪽", "남쪽", "동쪽", "서쪽")
_YEARS = range(1995, 2025)

# fmt: off
_EQUIPMENT = Subject(
    "EQ", "{word}-{number} 장갑차", "{name} 제원",
    (
        Detail(_MAKERS, "{name:은} {v:이} 개발한 궤도형 차량이다.",
             "{name:을} 만든 업체는 어디인가?", "{name:은} {v}에서 개발했다."),
        Detail(("병력 수송", "화력 지원", "전방 정찰", "지휘 통제", "환자 후송"),
             "이 장갑차의 주된 임무는 {v}이다.",
             "{name:은} 주로 어디에 쓰이는가?", "{name:은} 주로 {v} 임무를 맡는다."),
        Detail(range(45, 95, 5), "장갑차의 최고 속도는 포장도로에서 시속 {v}km이다.",
             "{name:은} 도로에서 얼마나 빨리 달리는가?", "{name}의 최고 속도는 시속 {v}km이다."),
        Detail(_YEARS, "양산은 {v}년에 시작되었다.",
             "{name:은} 언제부터 양산되었는가?", "{name:은} {v}년부터 양산되었다."),
        Detail(range(14, 40), "전투 중량은 {v}톤이다.",
             "{name}의 무게는 얼마인가?", "{name}의 중량은 {v}톤이다."),
        Detail(range(2, 6), "운용에는 승무원 {v}명이 필요하다.",
             "{name:을} 운용하는 인원은 몇 명인가?", "{name}의 승무원은 {v}명이다."),
        Detail(range(300, 700, 50), "연료를 가득 채우면 {v}km를 주행할 수 있다.",
             "{name}의 주행 거리는 얼마인가?", "{name:은} 한 번 급유로 {v}km를 주행한다."),
        Detail((20, 25, 30, 35, 40), "주무장으로 {v}mm 기관포를 탑재한다.",
             "{name}의 기관포 구경은 얼마인가?", "{name}에는 {v}mm 기관포가 실려 있다."),
        Detail(range(400, 900, 50), "디젤 엔진은 {v}마력의 출력을 낸다.",
             "{name}의 엔진은 힘이 얼마나 되는가?", "{name}의 엔진 출력은 {v}마력이다."),
        Detail(("알루미늄 합금", "균질 압연강", "세라믹 복합재"), "차체는 {v:으로} 만들었다.",
             "{name}의 차체 재질은 무엇인가?", "{name}의 차체 재질은 {v}이다."),
        Detail(_PLACES, "창정비는 {v}에 있는 정비창이 맡는다.",
             "{name:은} 어디에서 정비를 받는가?", "{name:은} {v}에서 창정비를 받는다."),
        Detail(range(120, 480, 20), "지금까지 모두 {v}대가 배치되었다.",
             "{name:은} 몇 대나 보급되었는가?", "배치된 {name:은} 모두 {v}대이다."),
        Detail(range(4, 10), "하천에서는 시속 {v}km로 도하한다.",
             "{name:은} 강을 얼마나 빨리 건너는가?", "{name}의 도하 속도는 시속 {v}km이다."),
        Detail(("변속기 과열", "궤도 마모", "포탑 누수", "배터리 방전"),
             "야전에서는 {v:이} 가장 잦은 결함으로 보고되었다.",
             "{name:은} 어떤 고장이 잦은가?", "{name}에서 가장 잦은 결함은 {v}이다."),
        Detail(range(6, 13), "뒤쪽 병력실에는 보병 {v}명이 탄다.",
             "{name:은} 보병을 몇 명 태우는가?", "{name:은} 보병 {v}명을 태운다."),
        Detail(range(2, 8), "열상 조준경은 밤에 {v}km 밖의 표적을 찾아낸다.",
             "{name}의 야간 탐지 거리는 얼마인가?", "{name}의 야간 탐지 거리는 {v}km이다."),
        Detail(range(20, 60, 5), "한 대의 가격은 {v}억 원이다.",
             "{name}의 값은 얼마인가?", "{name:은} 한 대에 {v}억 원이다."),
    ),
    "{name}의 주된 임무는 {0}이다. 최고 속도는 시속 {1}km이다.",
)

_UNIT = Subject(
    "UN", "제{number}{word}대대", "{name} 부대 소개",
    (
        Detail(_YEARS, "{name:은} {v}년에 창설된 부대이다.",
             "{name:은} 언제 생겼는가?", "{name:은} {v}년에 창설되었다."),
        Detail(("해안 경계", "교량 방호", "산악 수색", "보급로 확보", "비행장 방어"),
             "대대의 주된 임무는 {v}이다.",
             "{name:은} 무슨 일을 맡는가?", "{name:은} 주로 {v} 임무를 맡는다."),
        Detail(range(320, 640, 20), "대대의 병력은 모두 {v}명이다.",
             "{name}의 인원은 얼마나 되는가?", "{name}에는 병력 {v}명이 있다."),
        Detail(_PLACES, "본부는 {v}에 주둔한다.",
             "{name}의 본부는 어디에 있는가?", "{name}의 본부는 {v}에 있다."),
        Detail(_OFFICERS, "현재 대대장은 {v} 중령이다.",
             "{name:은} 누가 지휘하는가?", "{name:은} {v} 중령이 지휘한다."),
        Detail(range(3, 7), "예하에 {v}개 중대를 두고 있다.",
             "{name}에는 중대가 몇 개 있는가?", "{name:은} {v}개 중대로 이루어진다."),
        Detail(range(12, 48), "보유한 차량은 {v}대이다.",
             "{name:은} 차량을 몇 대 가졌는가?", "{name:은} 차량 {v}대를 보유한다."),
        Detail(("호랑이", "독수리", "반달곰", "표범", "올빼미"), "부대의 상징은 {v}이다.",
             "{name:을} 상징하는 동물은 무엇인가?", "{name:은} {v:을} 상징으로 삼는다."),
        Detail(range(8, 30), "책임 구역의 정면은 {v}km에 이른다.",
             "{name:이} 맡은 구역은 얼마나 넓은가?", "{name}의 책임 정면은 {v}km이다."),
        Detail(range(1, 13), "해마다 {v}월에 전술 평가를 받는다.",
             "{name}의 전술 평가는 언제인가?", "{name}의 전술 평가는 {v}월에 있다."),
        Detail(_SIDES, "사격장은 주둔지 {v}에 있다.",
             "{name}의 사격장은 어느 쪽인가?", "{name:은} 주둔지 {v}에 사격장을 두었다."),
        Detail(range(15, 60, 5), "비상이 걸리면 {v}분 만에 출동한다.",
             "{name:은} 출동에 얼마나 걸리는가?", "{name}의 비상 출동에는 {v}분이 걸린다."),
        Detail(range(3, 15), "식량과 탄약은 {v}일분을 비축한다.",
             "{name:은} 물자를 며칠분 쌓아 두는가?", "{name:은} 식량 {v}일분을 비축하고 있다."),
        Detail(range(2, 9), "창설 이래 부대 표창을 {v}회 받았다.",
             "{name:은} 상을 몇 번 받았는가?", "{name:은} 표창을 {v}회 받았다."),
        Detail(range(4, 13), "화기 중대는 박격포 {v}문을 운용한다.",
             "{name}의 박격포는 몇 문인가?", "{name}에는 박격포 {v}문이 있다."),
        Detail(range(11, 40), "상급 부대는 제{v}사단이다.",
             "{name:은} 어느 사단 소속인가?", "{name:은} 제{v}사단에 속한다."),
        Detail(range(2, 9), "정찰 소대는 무인기 {v}대를 띄운다.",
             "{name}의 무인기는 몇 대인가?", "{name:은} 무인기 {v}대를 운용한다."),
    ),
    "{name}의 주된 임무는 {0}이다. 병력은 모두 {1}명이다.",
)

_REVIEW = Subject(
    "AR", "{word} {number}호 훈련", "{name} 사후 검토",
    (
        Detail(_PLACES, "{name:은} {v} 일대에서 실시되었다.",
             "{name:은} 어디에서 열렸는가?", "{name}의 장소는 {v} 일대였다."),
        Detail(("야간 도하", "도시 방어", "공중 강습", "지연 작전", "장애물 개척"),
             "이번 훈련의 목표는 {v} 능력을 점검하는 것이었다.",
             "{name:은} 무엇을 점검하려 했는가?", "{name:은} {v} 능력을 점검했다."),
        Detail(("통신 두절", "보급 지연", "표적 오인", "보고 누락", "차량 정체"),
             "훈련에서 드러난 가장 큰 문제는 {v:으로} 평가되었다.",
             "{name}에서 무엇이 가장 미흡했는가?", "{name}의 가장 큰 문제로 {v:이} 꼽혔다."),
        Detail(range(3, 15), "기간은 모두 {v}일이었다.",
             "{name:은} 며칠 동안 이어졌는가?", "{name:은} {v}일 동안 진행되었다."),
        Detail(range(600, 3000, 100), "장병 {v}명이 참가했다.",
             "{name}에 몇 명이 나왔는가?", "{name}의 참가 장병은 {v}명이었다."),
        Detail(_OFFICERS, "통제단장은 {v} 대령이 맡았다.",
             "{name:은} 누가 통제했는가?", "{v} 대령이 {name}의 통제단장이었다."),
        Detail(_SIDES, "대항군은 첫날 {v}에서 공격해 왔다.",
             "{name}에서 대항군은 어느 쪽에서 왔는가?", "{name}의 대항군은 {v}에서 공격했다."),
        Detail(range(55, 96), "포병 사격의 명중률은 {v}%를 기록했다.",
             "{name}에서 포병은 얼마나 맞혔는가?", "{name}의 포병 명중률은 {v}%였다."),
        Detail(range(4, 30), "방어 부대는 적 전차 {v}대를 격파했다.",
             "{name}에서 전차를 몇 대 잡았는가?", "{name}에서 적 전차 {v}대가 격파되었다."),
        Detail(range(6, 40), "첫 상황 보고가 지휘소에 닿기까지 {v}분이 걸렸다.",
             "{name}에서 첫 보고는 얼마나 걸렸는가?", "{name}의 첫 상황 보고에는 {v}분이 걸렸다."),
        Detail(("짙은 안개", "폭우", "강풍", "폭설"), "둘째 날에는 {v} 때문에 비행이 취소되었다.",
             "{name}에서 비행은 왜 취소되었는가?", "{name}의 비행은 {v:으로} 취소되었다."),
        Detail(range(2, 10), "부상자 {v}명은 헬기로 후송했다.",
             "{name}에서 몇 명이 다쳤는가?", "{name}에서 부상자 {v}명이 후송되었다."),
        Detail(range(20, 90, 5), "주력은 밤사이 {v}km를 기동했다.",
             "{name}에서 주력은 얼마나 이동했는가?", "{name}의 야간 기동 거리는 {v}km였다."),
        Detail(range(10, 60), "연료는 {v}톤을 소모했다.",
             "{name}에 기름이 얼마나 들었는가?", "{name}에서 연료 {v}톤이 소모되었다."),
        Detail(range(1, 13), "보완 훈련은 {v}월에 하기로 했다.",
             "{name}의 보완 훈련은 언제인가?", "{name}의 보완 훈련은 {v}월로 정해졌다."),
        Detail(range(2, 9), "공병은 부교 {v}개를 설치했다.",
             "{name}에서 다리를 몇 개 놓았는가?", "{name}에서 부교 {v}개가 설치되었다."),
        Detail(range(5, 25), "검토 회의는 개선 과제 {v}건을 채택했다.",
             "{name}의 개선 과제는 몇 건인가?", "{name}에서 개선 과제 {v}건이 채택되었다."),
    ),
    "{name}의 목표는 {0} 능력을 점검하는 것이었다. 가장 큰 문제는 {1:으로} 평가되었다.",
)
# fmt: on

SUBJECTS = (_EQUIPMENT, _UNIT, _REVIEW)
