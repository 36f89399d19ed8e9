"""The phrases that each report type is made of, and what each one asserts.

A phrase is a regular expression with slots. `{FORM:KEY}` is a value in that form which must agree
with the table's answer for the key, and `{if:CONDITION}` must hold wherever the phrase is used.
A full stop stands for itself. The longest match wins, and of equal ones the earliest.
"""


def _position(row: str = "") -> str:
    return f"{{latitude:{row}위도}}, {{longitude:{row}경도}}"


_EVERYWHERE = (
    "{name:부대}(?:[은는이가의]|에(?: 의해)?| 소속| 기준)",
    "{day:일자}",
    "현재",
    "(?:{side:side} )?(?:{name:종류} )?{number:수량}{counter:counter}[이가을를과와]?",
    "{side:side} {name:종류}[이가을를과와]",
    "{name:종류}[을를]",
    "(?:관측|식별|포착|확인|접촉|발견|탐지)(?:함.|됨.){if:sighted}",
    "(?:특이사항|접촉물|대항군 활동) 없음.{if:nothing_sighted}",
    "대항군은 식별되지 않음.{if:nothing_sighted}",
)
_AT_ONE_TIME = (*_EVERYWHERE, "{time:시각}에?")
_POSITION = rf"\(?{_position()}\)?(?: 해상)?(?:에서|임.)?"
_PLACE = "{name:지역} (?:일대(?:[를의]|에서|임.)?|상공에서)"
_MOVING = "(?:이동|항해|기동)(?:하는| 중인| 중임.){if:moving}"
_TRACK = "항적(?:번호)? {name:항적번호}[은는을를]"
_KNOTS = "(?:속력 )?{number:속력}노트로"

PHRASES = {
    "warship_observation": (
        *_AT_ONE_TIME,
        _POSITION,
        _MOVING,
        _KNOTS,
        "{compass:침로}(?:쪽으로| 방향으로)",
        "침로 {number:침로}도로?",
        "{pace:sea_pace}(?:으로)?",
        "속력은 미상임.{if:no_speed}",
        "침로는 미상임.{if:no_course}",
        "침로와 속력이 확인되지 않음.{if:no_speed}{if:no_course}",
        "표적번호 {name:표적번호}으?로 지정함.",
        "표적 {name:표적번호}[은는을를]",
        "(?:계속 )?감시 중임.{if:sighted}",
    ),
    "recon_video": (
        *_AT_ONE_TIME,
        _POSITION,
        _PLACE,
        "{name:센서}(?:으?로| 영상(?:을|에서)?)",
        "판독한? 결과|촬영한|촬영함.|위치는",
        "{name:활동} 중(?:인(?: 것으로 (?:판단|추정)됨.)?|임.)",
    ),
    "ground_observation": (
        *_AT_ONE_TIME,
        _POSITION,
        _MOVING,
        "{compass:이동방향}쪽으로",
    ),
    "engagement_result": (
        "{name:unit} 등 {number:units}개 부대는",
        "대항군 {name:상대부대}[과와의]",
        *_AT_ONE_TIME,
        _PLACE,
        "{name:지역} 교전 결과",
        "교전(?:함.|하여|하였으나)",
        "(?:격파|파괴)(?:함.|됨.){if:sighted}",
        "전과는 확인되지 않음.{if:nothing_sighted}",
        "아군 손실은 (?:총 |모두 )?{number:total}명임.",
        "아군 손실은 확인된 인원만 {number:total_known}명임.",
        "아군 손실은 집계 중임.{if:loss_pending}",
        "{name:pending} 손실[은이] 집계 중임.",
        "{name:unit} 손실[은이] {number:own_loss}명임.",
        "{name:unit} 손실[은이] {name:other}보다 {number:lead}명 많음.",
        "{name:worst} 손실[은이] (?:{number:own_loss}명으로 )?가장 "
        "(?:많으며 전체의 {rounded:share}%임.|많음.)",
        "부대별 손실은 각각 {number:each}명으로 같음.",
        "부대별 최대 손실은 {number:most}명임.",
    ),
    "engagement_situation": (
        *_AT_ONE_TIME,
        "{name:지역}(?= [동서남북]+쪽)",
        "{name:지역}에 매복 중이던{if:ambushing}",
        "{compass:방위}쪽(?:의|에서)?",
        "{number:거리}m 지점(?:의|에서)?",
        "공격 중임.{if:attacking}",
        "(?:공격|접근)해 옴.{if:defending}",
        "(?:진지에서 )?방어 중임.{if:defending}",
        "교전을 (?:개시|시작)함.{if:fighting}",
        "{name:지원요청} 지원을 요청함.",
    ),
    "uav_video": (
        "{drone:기체번호}[이가은는]",
        *_AT_ONE_TIME,
        _PLACE,
        _MOVING,
        "{name:기체번호}(?:으?로| 영상을)",
        "판독하여|정찰하였으나",
        "표적은{if:sighted}",
        "{compass:이동방향}쪽으로",
        "시속 {number:속도}km로",
        "{pace:land_pace}(?:으로)?",
    ),
    "radar_detection": (
        *_AT_ONE_TIME,
        _TRACK,
        _KNOTS,
        "(?:{side:side} )?미상 항공기 {number:수량}{counter:counter}[이가을를]{if:unidentified}",
        "{compass:방위}쪽",
        "방위 {number:방위}도",
        "(?:거리 )?약 {rounded:거리}km(?: 상공)?에서",
        "(?:거리 )?{number:거리}km(?: 상공)?에서",
        "고도 {number:고도}피트에서",
        "{pace:air_pace}(?:으로)?",
        "비행 중임.|부여함.",
    ),
    "air_track": (
        *_EVERYWHERE,
        _TRACK,
        "{time:first.시각}부터",
        "{time:last.시각}까지",
        "(?:{time:first.시각}에? )?" + _position("first.") + "에서",
        "(?:{time:last.시각}에? )?" + _position("last.") + "으?로",
        "(?:이동|비행)(?:하는|함.){if:moved}",
        "추적함.",
        "{number:duration}분 동안",
        "(?:총 )?{number:plots}회",
        "최저 고도는 {number:lowest}피트임.",
        "확인된 최저 고도는 {number:lowest_known}피트임.",
    ),
}

# A sentence's last syllables, as the simulated edits fuse and restyle them.
OTHER_ENDINGS = {
    "함": "했고|했다.",
    "됨": "되었고|되었다.",
    "옴": "왔고|왔다.",
    "임": "이며|이다.",
    "음": "고|았고|다.|았다.",
}
