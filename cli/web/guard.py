"""Which requests the server turns away."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from ipaddress import ip_address
from secrets import compare_digest
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

MOST_BYTES = 256_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_COOKIE_SECONDS = 90 * 24 * 3600


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Guard:
    token: str = ""

    async def check(
        self, request: Request, answer: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        try:
            early = self._stranger(request) or _unwelcome(request)
        except ValueError:
            early = PlainTextResponse("A header of the request is malformed.", 400)
        response = early or await answer(request)
        response.headers.update(_HEADERS)
        return response

    def _stranger(self, request: Request) -> Response | None:
        if not self.token:
            # Another site can point a name of its own at this machine.
            host = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
            refusal = "With no token, this server answers only to localhost."
            return None if is_loopback(host) else PlainTextResponse(refusal, 403)
        # Servers on other ports of the machine share a browser's cookies.
        cookie = f"sitrep-{hashlib.sha256(self.token.encode()).hexdigest()[:4]}"
        if request.method == "GET" and self._is_token(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(cookie, self.token, _COOKIE_SECONDS, httponly=True, samesite="lax")
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_token(bearer) or self._is_token(request.cookies.get(cookie, "")):
            return None
        refusal = (
            "토큰이 필요합니다. 주소 끝에 /?token=토큰 을 붙여 여십시오.\nOpen /?token=TOKEN first."
        )
        return PlainTextResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})

    def _is_token(self, given: str) -> bool:
        return compare_digest(given.encode(errors="replace"), self.token.encode())


def _unwelcome(request: Request) -> Response | None:
    headers = request.headers
    if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
        return PlainTextResponse("Requests from other origins are refused.", 403)
    if request.method in ("GET", "HEAD"):
        return None
    if "transfer-encoding" in headers or "content-length" not in headers:
        return PlainTextResponse("A post must give its Content-Length.", 411)
    if int(headers["content-length"]) > MOST_BYTES:
        return PlainTextResponse(f"A post may have {MOST_BYTES:,} bytes at most.", 413)
    if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        return PlainTextResponse("A post must be application/json.", 415)
    return None
