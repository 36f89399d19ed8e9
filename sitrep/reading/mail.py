"""E-mail as threads of what each writer added: no quoted text, greeting or signature."""

import re
from collections.abc import Callable, Iterator
from email import message_from_bytes, policy
from email.errors import MessageError
from email.message import EmailMessage

from sitrep.interface.errors import InputError
from sitrep.reading.markup import from_html

# (bytes, the charset that the message declares) -> text
Decode = Callable[[bytes, str | None], str]

_SEPARATOR = re.compile(rb"^From \S+ .*\d:\d\d.*\n", re.MULTILINE)
_REPLY = re.compile(r"^(?:(?:re|fwd?|회신|답장|전달) ?(?:\[\d+\])? ?: ?)+", re.IGNORECASE)
_FORWARD = re.compile(r"(?:fwd?|전달) ?:", re.IGNORECASE)
_SIGNATURE = re.compile(r"^(?:-- ?|Sent from my .{1,30}|.{1,30}에서 보냄\.?)$", re.MULTILINE)
_EARLIER = re.compile(
    r"^(?:[-_ ]{2,40}(?:Original Message|Forwarded message|"
    r"원본 (?:메시지|메일)|전달된 메시지)[-_ ]*\n"
    r"|(?:_{8,80}\n+)?(?=(?:From|보낸 ?사람) ?:.*\n(?:Sent|Date|To|보낸 ?날짜|받는 ?사람) ?:))"
    r"(?:(?:From|Sent|Date|To|Cc|Subject|보낸 ?\w\w|받는 ?사람|날짜|참조|제목) ?:.*\n)*",
    re.MULTILINE | re.IGNORECASE,
)
_QUOTED = re.compile(
    r"^(?:[ \t]*>.*|On .{1,200}\s?wrote:|.{1,200}(?:님이 작성|작성함?) ?:)[ \t]*$\n?", re.MULTILINE
)
_GREETING = re.compile(
    r"\A(?:(?:Hi|Hello|Dear)(?: [\w.]+){0,3}[,!]?\n|(?:\S+ ){0,2}안녕하(?:세요|십니까)[.,!?]?\s)\s*"
)
_FAREWELL = re.compile(
    r"(?:(?:best|kind|warm) )?(?:regards|wishes)[,.]?"
    r"|(?:best|thanks|thank you|sincerely|cheers)[,.!]?"
    r"|(?:감사합니다|고맙습니다|수고하십시오|수고하세요|이상입니다)[.!]?"
    r"|.{2,20} (?:드림|올림|배상)\.?",
    re.IGNORECASE,
)
_MOST_SIGNATURE_LINES = 6


def threads(content: bytes, decode: Decode, is_mailbox: bool) -> list[tuple[str, str]]:
    """Each thread's subject and text, with its messages in the order that they were sent."""
    found: dict[str, tuple[str, list[str]]] = {}
    thread_of: dict[str, str] = {}
    try:
        for message in sorted(_messages(content, is_mailbox), key=_sent):
            subject = " ".join(str(message["subject"] or "").split())
            title = _REPLY.sub("", subject)
            earlier = re.findall(r"<[^<>]+>", f"{message['references']} {message['in-reply-to']}")
            key = next((thread_of[name] for name in earlier if name in thread_of), title.casefold())
            thread_of[str(message["message-id"]).strip()] = key
            text = _own_words(_body(message, decode), bool(_FORWARD.match(subject)))
            found.setdefault(key, (title, []))[1].append(text)
    except (MessageError, RecursionError, IndexError, ValueError) as error:
        raise InputError(f"it is damaged as e-mail ({error}). Save it as plain text.") from error
    return [(title, "\n\n".join(filter(None, own))) for title, own in found.values()]


def _messages(content: bytes, is_mailbox: bool) -> Iterator[EmailMessage]:
    content = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    for raw in _SEPARATOR.split(content) if is_mailbox else [content]:
        if not raw.strip():
            continue
        unescaped = re.sub(rb"(?m)^>From ", b"From ", raw) if is_mailbox else raw
        message = message_from_bytes(unescaped.lstrip(), policy=policy.default)
        if not any(name in message for name in ("from", "subject", "date", "content-type")):
            raise InputError("it has no e-mail headers. If it is plain text, end its name in .txt.")
        yield message


def _sent(message: EmailMessage) -> float:
    when = message["date"] and message["date"].datetime
    return when.timestamp() if when else float("inf")


def _body(message: EmailMessage, decode: Decode) -> str:
    part = message.get_body(("plain", "html"))
    if part is None or not isinstance(content := part.get_payload(decode=True), bytes):
        return ""
    text = decode(content, part.get_content_charset())
    return from_html(text, quotations=False)[1] if part.get_content_subtype() == "html" else text


def _own_words(body: str, is_forwarded: bool) -> str:
    """What was forwarded is the point of its message, so it stays."""
    parts = _EARLIER.split(f"{body}\n")
    kept = (_unsigned(_QUOTED.sub("", part)) for part in (parts if is_forwarded else parts[:1]))
    return "\n\n".join(filter(None, kept))


def _unsigned(text: str) -> str:
    lines = _GREETING.sub("", _SIGNATURE.split(text)[0].lstrip()).rstrip().split("\n")
    for at in range(max(0, len(lines) - _MOST_SIGNATURE_LINES - 1), len(lines)):
        if _FAREWELL.fullmatch(lines[at].strip()) and all(map(_could_sign, lines[at + 1 :])):
            return "\n".join(lines[:at]).strip()
    return "\n".join(lines).strip()


def _could_sign(line: str) -> bool:
    line = line.strip()
    is_prose = len(line) > 60 or (" " in line and line.endswith((*".?!다함음됨",)))
    return not is_prose or bool(_FAREWELL.fullmatch(line))
