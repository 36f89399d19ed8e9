"""Reads an expression from its text. Nothing in it is ever run as code."""

import re
from decimal import Decimal
from functools import lru_cache
from unicodedata import normalize

from sitrep.facts.expressions import (
    FUNCTIONS,
    NAME,
    OPERATORS,
    PLACES,
    RESERVED,
    Call,
    Expression,
    Field,
    Literal,
    Pick,
    is_condition,
)
from sitrep.interface.errors import InputError

QUOTED = r'"(?:[^"]|"")*"|`(?:[^`]|``)+`'

_TOKEN = re.compile(rf"{QUOTED}|[0-9]{{1,30}}(?:\.[0-9]{{1,30}})?|{NAME.pattern}|[<>!]=|\S")
_MOST_TOKENS = 200


@lru_cache(maxsize=1 << 14)
def parse(text: str) -> Expression:
    tokens = _TOKEN.findall(normalize("NFC", text))
    if len(tokens) > _MOST_TOKENS:
        raise InputError(f"An expression may have {_MOST_TOKENS} words and signs, and no more.")
    reader = _Reader(text, tokens[::-1])
    expression = reader.expression()
    reader.expect("")
    return expression


class _Reader:
    def __init__(self, text: str, pending: list[str]) -> None:
        self._text, self._pending = text.strip(), pending

    @property
    def _next(self) -> str:
        return self._pending[-1] if self._pending else ""

    def _take(self, token: str) -> bool:
        return self._next == token and bool(self._pending.pop())

    def _mistake(self, wanted: str) -> InputError:
        found = self._next or "its end"
        return InputError(f"The expression {self._text} has {found} where {wanted} should be.")

    def expect(self, token: str) -> None:
        if self._next != token:
            raise self._mistake(token or "its end")
        del self._pending[-1:]

    def expression(self, level: int = 1) -> Expression:
        left = self._operand()
        while OPERATORS.get(self._next, 0) >= level:
            name = self._pending.pop()
            right = self._arguments() if name == "in" else (self.expression(OPERATORS[name] + 1),)
            left = Call(name, (left, *right))
        return left

    def _arguments(self) -> tuple[Expression, ...]:
        self.expect("(")
        arguments = [self.expression()]
        while self._take(","):
            arguments.append(self.expression())
        self.expect(")")
        return tuple(arguments)

    def _operand(self) -> Expression:
        if self._take("("):
            inner = self.expression()
            self.expect(")")
            return inner
        sign = "-" if self._take("-") else ""
        token = self._next
        if "0" <= token[:1] <= "9":
            return Literal(Decimal(sign + self._pending.pop()))
        is_quoted = len(token) > 1 and token[0] in '"`'
        if sign or not (
            is_quoted or token == "rows" or (NAME.fullmatch(token) and token not in RESERVED)
        ):
            raise self._mistake("a number" if sign else "a field or a value")
        self._pending.pop()
        if token[0] == '"':
            return Literal(token[1:-1].replace('""', '"'))
        if self._next == "(":
            return self._call(token)
        name = token[1:-1].replace("``", "`") if is_quoted else "" if token == "rows" else token
        return Field(name, self._picks())

    def _call(self, name: str) -> Call:
        if name not in FUNCTIONS:
            raise InputError(f"There is no function {name}. Choose from: {', '.join(FUNCTIONS)}.")
        arguments, (fewest, most) = self._arguments(), FUNCTIONS[name]
        if not fewest <= len(arguments) <= most:
            wanted = " or ".join(map(str, sorted({fewest, most}))) + " in its brackets"
            raise InputError(f"{name} takes {wanted}, and has {len(arguments)} in {self._text}.")
        return Call(name, arguments)

    def _picks(self) -> tuple[Pick, ...]:
        picks: list[Pick] = []
        while self._take("["):
            picks.append(self._pending.pop() if self._next in PLACES else self._pick())
            self.expect("]")
        return tuple(picks)

    def _pick(self) -> Pick:
        match own := self.expression():
            case Literal(Decimal() as number) if number >= 1 and number == int(number):
                return int(number)
            case Call(name) if name in ("most", "least") or is_condition(own):
                return own
        raise InputError(
            f"[{own}] picks no rows. Use first, last, filled, a row's number from 1, most(…), "
            "least(…) or a condition."
        )
