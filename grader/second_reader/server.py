"""Asks an OpenAI-compatible server. Nothing that it sends back is printed as it is."""

import asyncio
import os
from typing import Any

from grader.course.settings import KEY_VARIABLE, SecondReader
from grader.errors import UserError
from grader.language import Message, say
from grader.second_reader.answer import Form
from grader.second_reader.privacy import REMOVED

try:
    import openai
except ImportError:
    raise UserError("The second reader needs one more package: pip install openai") from None

MOST_TOKENS = 4000  # of an answer, with any thinking before it
_SHORTEST_KEY = 8  # characters; a shorter one is a local server's placeholder
_PREFERRED: dict[str, Any] = {
    "temperature": 0,
    "max_tokens": MOST_TOKENS,
    "response_format": {
        "type": "json_schema",
        "json_schema": {"name": "answer", "schema": Form.model_json_schema()},
    },
}
_REFUSALS = {400: "too_long", 413: "too_long", 422: "too_long", 401: "key", 403: "key", 404: "not_found"}


class NoAnswer(Exception):
    def __init__(self, why: Message, *, is_about_the_work: bool = False) -> None:
        super().__init__(why.key)
        self.why, self.is_about_the_work = why, is_about_the_work


def ask(reader: SecondReader, prompt: str) -> str:
    key = _key()
    try:
        text = asyncio.run(asyncio.wait_for(_ask(reader, prompt, key), reader.seconds))
    except (TimeoutError, openai.APITimeoutError):
        raise NoAnswer(say("reader.slow", seconds=reader.seconds)) from None
    except openai.APIConnectionError:
        raise NoAnswer(say("reader.absent", address=reader.address)) from None
    except openai.APIStatusError as error:
        cause = _REFUSALS.get(error.status_code, "failed")
        why = say(f"reader.{cause}", status=error.status_code, variable=KEY_VARIABLE)
        raise NoAnswer(why, is_about_the_work=cause == "too_long") from None
    except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
        raise NoAnswer(say("reader.no_chat_server", address=reader.address)) from None
    return text.replace(key, REMOVED) if len(key) >= _SHORTEST_KEY else text


def _key() -> str:
    """The course's key. OPENAI_API_KEY is never used, as it would go to any address that a course names."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise UserError(f"{KEY_VARIABLE} holds a line break or an unusual character. Copy the key again.")
    return key or "none"


async def _ask(reader: SecondReader, prompt: str, key: str) -> str:
    # A redirect, or a proxy for a local address, would send the work somewhere that nobody agreed to.
    http = openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=not reader.is_on_this_machine)
    request: dict[str, Any] = {"model": reader.model, "messages": [{"role": "user", "content": prompt}]}
    async with openai.AsyncOpenAI(
        base_url=reader.address, api_key=key, organization="", project="", http_client=http
    ) as client:
        try:
            reply = await client.chat.completions.create(**request | _PREFERRED)
        except (openai.BadRequestError, openai.UnprocessableEntityError):  # some servers know none of them
            reply = await client.chat.completions.create(**request)
    return str(reply.choices[0].message.content or "")
