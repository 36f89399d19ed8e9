"""A model behind an OpenAI-compatible endpoint: HyperCLOVA X, vLLM, llama.cpp, Ollama."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event
from urllib.parse import urlsplit

import httpx
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from sitrep.interface.errors import InputError, SitrepError
from sitrep.language_model.model import LanguageModel, Prompt, Reply, UnavailableError
from sitrep.language_model.settings import LanguageModelSettings

_LONGEST_WAIT = 60
_ABOUT_THE_PROMPT = (400, 413, 422)
_HARMLESS = Prompt("Say yes.")
_UNSUPPORTED = re.compile("unsupported|not support", re.IGNORECASE)


class _PassingError(Exception):
    """A fault that is worth another try, after `wait` seconds if the server said so."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class Endpoint(LanguageModel):
    def __init__(self, settings: LanguageModelSettings) -> None:
        super().__init__(settings)
        self._key = _key(settings.key_variable)
        self._answered: Prompt | None = None
        self._unsupported: frozenset[str] = frozenset()

    def replies(self, prompts: Sequence[Prompt], max_tokens: int) -> Iterator[tuple[int, Reply]]:
        if not prompts:
            return
        stop, failure = Event(), None
        with self._client() as client, ThreadPoolExecutor(self.settings.concurrency) as pool:
            try:
                asked = {
                    pool.submit(self._ask, client, prompt, max_tokens, stop): index
                    for index, prompt in enumerate(prompts)
                }
                for future in as_completed(asked):
                    failure = failure or future.exception()
                    if not future.exception() and (reply := future.result()):
                        yield asked[future], reply
            finally:
                stop.set()
        if failure:
            raise failure

    def _client(self) -> httpx.Client:
        return httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=self.settings.timeout_seconds,
            limits=httpx.Limits(max_connections=self.settings.concurrency),
            # A proxy from the environment must not get what was meant for this machine.
            trust_env=urlsplit(self.settings.url).hostname not in ("localhost", "127.0.0.1", "::1"),
        )

    def _ask(
        self, client: httpx.Client, prompt: Prompt, max_tokens: int, stop: Event
    ) -> Reply | None:
        """None if another request has failed for good in the meantime."""
        retrying = Retrying(
            retry=retry_if_exception_type(_PassingError),
            stop=stop_after_attempt(self.settings.attempts),
            wait=self._wait,
            sleep=stop.wait,  # type: ignore[arg-type]
            reraise=True,
        )

        def sent(prompt: Prompt) -> Reply | None:
            try:
                return retrying(
                    lambda: None if stop.is_set() else self._post(client, prompt, max_tokens)
                )
            except _PassingError as error:
                return Reply(str(error), "failed")

        try:
            if (reply := sent(prompt)) is None or reply.is_answer:
                return reply
            # The prompt is to blame only if the server still answers one that it should.
            if (control := sent(self._answered or _HARMLESS)) and not control.is_answer:
                raise self._outage(control)
            return control and reply
        except SitrepError:
            stop.set()
            raise

    def _outage(self, reply: Reply) -> SitrepError:
        url, attempts = self.settings.url, self.settings.attempts
        if reply.fault == "failed":
            return UnavailableError(f"{url} failed {attempts} times in a row: {reply.text}")
        if self._answered:
            return UnavailableError(f"{url} now refuses what it answered before: {reply.text}")
        return InputError(f"{url} refuses every prompt: {reply.text}")

    def _wait(self, state: RetryCallState) -> float:
        first = self.settings.retry_seconds
        backoff = (wait_exponential(first) + wait_random(0, first))(state)
        error = state.outcome and state.outcome.exception()
        return min(_LONGEST_WAIT, max(backoff, getattr(error, "wait", 0)))

    def _post(self, client: httpx.Client, prompt: Prompt, max_tokens: int) -> Reply:
        self._spend()
        url = f"{self.settings.url}/chat/completions"
        unsupported = self._unsupported
        limit = "max_completion_tokens" if "max_tokens" in unsupported else "max_tokens"
        body = {"model": self.settings.model, "messages": prompt.as_chat(), limit: max_tokens}
        body |= {} if "temperature" in unsupported else {"temperature": 0}
        try:
            response = client.post(url, json=body | self.settings.extra_body)
        except httpx.RequestError as error:
            raise _PassingError(self._hidden(f"{type(error).__name__} ({error}).")) from None
        if response.is_success:
            return self._read(prompt, response)
        status = response.status_code
        cause = f"HTTP {status} ({' '.join(self._hidden(response.text).split())[:200]})."
        if status in (408, 409, 429) or response.is_server_error:
            wait = response.headers.get("Retry-After", "")
            raise _PassingError(cause, float(wait) if wait.isdecimal() else 0)
        if status in _ABOUT_THE_PROMPT:
            named = {name for name in ("max_tokens", "temperature") if name in response.text}
            if named - unsupported and _UNSUPPORTED.search(response.text):
                self._unsupported |= named
                return self._post(client, prompt, max_tokens)
            return Reply(cause, "refused")
        check = "`key_variable`" if status in (401, 403) else "`url` and `model`"
        raise InputError(f"{url} answered {cause} Check {check} under [language_model].")

    def _read(self, prompt: Prompt, response: httpx.Response) -> Reply:
        try:
            choice = response.json()["choices"][0]
            text = self._hidden(choice["message"].get("content") or "")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise _PassingError("the reply is not a chat completion.") from None
        if choice.get("finish_reason") == "content_filter":
            return Reply("The content filter stopped it.", "refused")
        self._answered = prompt
        return self._reply(text, choice.get("finish_reason") == "length")

    def _hidden(self, text: str) -> str:
        """Some servers repeat the key in what they send back."""
        text = text.encode(errors="replace").decode()  # JSON can hold half a surrogate pair
        if not self._key:
            return text
        # A key as short as Ollama's customary `ollama` is also a part of words.
        edge = r"\b" if self._key.isalnum() and len(self._key) < 8 else ""
        return re.sub(edge + re.escape(self._key).replace("/", r"\\?/") + edge, "[key]", text)


def _key(variable: str) -> str:
    key = os.environ.get(variable, "").strip() if variable else ""
    if variable and not key:
        raise InputError(
            "The environment variable that `language_model.key_variable` names is empty."
        )
    if not re.fullmatch("[!-~]*", key):
        raise InputError(f"The key in {variable} holds a space or a character outside ASCII.")
    return key
