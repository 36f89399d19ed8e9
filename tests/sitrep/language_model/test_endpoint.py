import logging
import socket
import time
import traceback
from threading import Lock

import pytest
from pydantic import ValidationError

from sitrep.interface.errors import InputError, SitrepError
from sitrep.language_model import (
    LanguageModelSettings,
    Prompt,
    UnavailableError,
    open_language_model,
)
from tests.chat_server import Raw, chat_server, completion

KEY = "sk-test/0123456789"


def in_turn(*replies):
    waiting = iter(replies)
    return lambda text: next(waiting)


def test_replies_keep_their_order_and_requests_stay_within_the_concurrency():
    lock, busy = Lock(), [0]

    def answer(text):
        with lock:
            busy.append(busy[-1] + 1)
        time.sleep(0.1 if text == "0" else 0.02)
        with lock:
            busy.append(busy[-1] - 1)
        return f" 답 {text} "

    with chat_server(answer) as server:
        texts = open_language_model(server.settings(concurrency=3)).complete([*"012345678"])
    assert texts == [f"답 {n}" for n in range(9)]
    assert 1 < max(busy) <= 3


def test_shots_are_sent_as_turns_of_a_chat():
    with chat_server(str) as server:
        open_language_model(server.settings()).complete([Prompt("c", "do", (("a", "b"),))], 7)
    (sent,) = server.requests
    turns = [(turn["role"], turn["content"]) for turn in sent["messages"]]
    assert turns == [("system", "do"), ("user", "a"), ("assistant", "b"), ("user", "c")]
    assert (sent["path"], sent["max_tokens"], sent["temperature"]) == ("/v1/chat/completions", 7, 0)


@pytest.mark.parametrize(
    "fault",
    [
        Raw(429),
        Raw(503, "busy"),
        Raw(200, ""),
        Raw(200, "<html>"),
        Raw(200, '{"choices": []}'),
        Raw(200, '{"choices": [{"message": {"content": 3}}]}'),
        Raw(200, "[]"),
    ],
)
def test_a_busy_server_or_a_malformed_reply_is_tried_again(fault):
    with chat_server(in_turn(fault, fault, "좋다")) as server:
        model = open_language_model(server.settings())
        assert (model.complete(["a"]), model.requests) == (["좋다"], 3)


def test_retry_after_is_obeyed():
    with chat_server(in_turn(Raw(429, headers={"Retry-After": "1"}), "ok")) as server:
        started = time.monotonic()
        open_language_model(server.settings()).complete(["a"])
    assert time.monotonic() - started >= 1


def test_a_silent_server_times_out_and_the_other_prompts_are_not_sent():
    with chat_server(lambda text: time.sleep(1)) as server:
        model = open_language_model(server.settings(timeout_seconds=0.1, attempts=2, concurrency=1))
        with pytest.raises(UnavailableError, match=r"2 times in a row.*Timeout"):
            model.complete(["a"] * 50)
    assert model.requests == 2 + 2  # the prompt, and a harmless one


def test_a_dead_server_is_unavailable():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        model = open_language_model(LanguageModelSettings(model="m", url=url, retry_seconds=0))
        with pytest.raises(UnavailableError, match="ConnectError"):
            model.complete(["a"])


def test_the_budget_is_never_passed_and_what_it_bought_is_handed_over():
    got = []
    with chat_server(str) as server, pytest.raises(UnavailableError, match="budget of 5"):
        model = open_language_model(server.settings(max_requests=5))
        for reply in model.replies([Prompt(str(n)) for n in range(20)], 8):
            got.append(reply)
    assert len(got) == len(server.requests) == 5


@pytest.mark.parametrize(("status", "advice"), [(401, "key_variable"), (404, "url"), (307, "url")])
def test_a_wrong_setting_is_named_and_not_tried_again(status, advice):
    with (
        chat_server(lambda text: Raw(status, headers={"Location": "/elsewhere"})) as server,
        pytest.raises(InputError, match=advice),
    ):
        open_language_model(server.settings(concurrency=1)).complete(["a", "b"])
    assert len(server.requests) == 1


def test_one_refused_prompt_is_a_reply_but_all_refused_is_an_error():
    with chat_server(lambda text: Raw(400, "too long") if text == "long" else text) as server:
        replies = dict(
            open_language_model(server.settings()).replies([*map(Prompt, ("a", "long"))], 8)
        )
        assert [replies[0].fault, replies[1].fault] == [None, "refused"]
        server.answer = lambda text: Raw(400, "no such model")
        with pytest.raises(InputError, match=r"refuses every prompt.*no such model"):
            list(open_language_model(server.settings()).replies([Prompt("a")], 8))


def test_parameters_that_a_model_does_not_support_are_replaced_or_left_out():
    def answer(text):
        sent = {"max_tokens", "temperature"} & server.requests[-1].keys()
        return Raw(400, f"Unsupported parameter: '{min(sent)}'.") if sent else text

    with chat_server(answer) as server:
        settings = server.settings(concurrency=1, extra_body={"seed": 3})
        assert open_language_model(settings).complete(["a", "b"], 7) == ["a", "b"]
    assert len(server.requests) == 4
    assert (server.requests[-1]["max_completion_tokens"], server.requests[-1]["seed"]) == (7, 3)


@pytest.mark.parametrize("text", ["<think>Hmm.\n</think>\n\n좋다", "Hmm.</think>좋다"])
def test_thoughts_are_no_part_of_a_reply(text):
    with chat_server(lambda _: text) as server:
        assert open_language_model(server.settings()).complete(["a"]) == ["좋다"]


def test_a_completion_is_never_cut_silently():
    with (
        chat_server(lambda text: completion("half a", "length")) as server,
        pytest.raises(SitrepError, match="did not finish in 9 tokens"),
    ):
        open_language_model(server.settings()).complete(["a"], 9)


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_a_key_that_the_server_repeats_reaches_no_reply_error_or_log(status, monkeypatch, caplog):
    monkeypatch.setenv("MODEL_KEY", KEY + "\n")
    caplog.set_level(logging.DEBUG)
    echo = completion(f"Bearer {KEY}")
    with chat_server(lambda text: Raw(status, echo.body)) as server:
        settings = server.settings(key_variable="MODEL_KEY")
        try:
            seen = str(open_language_model(settings).complete(["a"]))
        except SitrepError as error:
            seen = "".join(traceback.format_exception(error))
    assert server.requests[0]["headers"]["Authorization"] == f"Bearer {KEY}"
    assert "[key]" in seen
    assert KEY not in seen + caplog.text + settings.model_dump_json()


@pytest.mark.parametrize(
    "misplaced",
    [
        {"key_variable": KEY},
        {"url": f"http://127.0.0.1/v1?key={KEY}"},
        {"url": "http://a:sk-test@b"},
    ],
)
def test_a_key_in_the_settings_is_refused_and_not_repeated(misplaced):
    with pytest.raises(ValidationError) as caught:
        LanguageModelSettings(model="m", **misplaced)
    assert "sk-test" not in str(caught.value)


@pytest.mark.parametrize(("key", "cause"), [("", "is empty"), ("sk-열쇠", "outside ASCII")])
def test_an_unusable_key_is_an_input_error(key, cause, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", key)
    settings = LanguageModelSettings(model="m", url="http://127.0.0.1", key_variable="MODEL_KEY")
    with pytest.raises(InputError, match=cause):
        open_language_model(settings)


def test_there_is_no_model_by_default():
    with pytest.raises(InputError, match="No language model is set"):
        open_language_model(LanguageModelSettings())
