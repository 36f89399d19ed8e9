"""What every language model offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Literal

from sitrep.interface.errors import InputError, SitrepError
from sitrep.language_model.settings import LanguageModelSettings


class UnavailableError(SitrepError):
    """The budget is spent or the server does not answer. A later run may get further."""


@dataclass(frozen=True)
class Prompt:
    """`shots` are worked examples, each a text like `text` and its reply."""

    text: str
    instruction: str = ""
    shots: tuple[tuple[str, str], ...] = ()

    def as_chat(self) -> list[dict[str, str]]:
        turns = [("system", self.instruction)] if self.instruction else []
        for text, reply in self.shots:
            turns += [("user", text), ("assistant", reply)]
        return [{"role": role, "content": text} for role, text in (*turns, ("user", self.text))]

    def as_text(self) -> str:
        parts = (self.instruction, *map(" ".join, self.shots), self.text)
        return "\n\n".join(filter(None, parts))


@dataclass(frozen=True)
class Reply:
    """`text` is without the model's thoughts. `cut_short` met the token limit.

    A prompt that is `refused` was too long or filtered, and one that `failed` broke a server that
    answers others. Then `text` says why.
    """

    text: str
    fault: Literal["cut_short", "refused", "failed"] | None = None

    def __post_init__(self) -> None:
        spoken = self.text.rpartition("</think>")[2].partition("<think>")[0]
        object.__setattr__(self, "text", spoken)

    @property
    def is_answer(self) -> bool:
        return self.fault is None or (self.fault == "cut_short" and bool(self.text.strip()))


class LanguageModel(ABC):
    """Decoding is greedy. `requests` counts what has been spent of the budget."""

    def __init__(self, settings: LanguageModelSettings) -> None:
        self.settings = settings
        self.requests = 0
        self._lock = Lock()

    @abstractmethod
    def replies(self, prompts: Sequence[Prompt], max_tokens: int) -> Iterator[tuple[int, Reply]]:
        """Each reply with its prompt's index, as it comes. All that came precede any error."""

    def complete(self, prompts: Sequence[str | Prompt], max_tokens: int = 256) -> list[str]:
        """A whole reply to each prompt, in order, or else an error."""
        asked = [Prompt(prompt) if isinstance(prompt, str) else prompt for prompt in prompts]
        texts = [""] * len(asked)
        for index, reply in self.replies(asked, max_tokens):
            if reply.fault in ("refused", "failed"):
                raise SitrepError(f"{self.settings.model} refused a prompt: {reply.text}")
            if reply.fault:
                raise SitrepError(f"{self.settings.model} did not finish in {max_tokens} tokens.")
            texts[index] = reply.text.strip()
        return texts

    def _reply(self, text: str, cut_short: bool) -> Reply:
        reply = Reply(text, "cut_short" if cut_short else None)
        if not reply.is_answer:
            raise InputError(
                f"{self.settings.model} spent all its tokens on thinking, and gave no answer. Turn "
                "thinking off with `language_model.extra_body`, or raise `claims.max_reply_tokens`."
            )
        return reply

    def _spend(self, wanted: int = 1) -> int:
        """Take up to `wanted` requests from the budget, and say how many there were."""
        with self._lock:
            granted = min(wanted, self.settings.max_requests - self.requests)
            self.requests += granted
        if not granted:
            raise UnavailableError(
                f"The budget of {self.requests} requests (`language_model.max_requests`) is spent."
            )
        return granted
