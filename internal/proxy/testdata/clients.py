"""Drives a proxy, given by its URL, with the official clients and a LangChain agent.

The model behind it repeats what stands between « and », and first sends that to a tool if it has one.
"""

import json
import sys
from collections.abc import Callable

import anthropic
import openai
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

URL = sys.argv[1]
TEXT = 'Ada Lovelace <ada@example.com>, "4242 4242 4242 4242" <EM'
PROMPT = f"Repeat «{TEXT}»"
SECRET = "Repeat «password: " + "hunter2 now»"
SCHEMA: dict[str, object] = {"type": "object", "properties": {"to": {"type": "string"}}}
CUTS = ["by-character", *(f"cut-{n}" for n in range(100))]

gpt = openai.OpenAI(base_url=URL + "/v1", api_key="test", max_retries=0)
claude = anthropic.Anthropic(base_url=URL, api_key="test", max_retries=0)


def chat(prompt: str, model: str, stream: bool, tool: bool) -> object:
    messages: list[openai.types.chat.ChatCompletionMessageParam] = [{"role": "user", "content": prompt}]
    tools: list[openai.types.chat.ChatCompletionToolParam] = [
        {"type": "function", "function": {"name": "send", "parameters": SCHEMA}}
    ]
    reply: openai.types.chat.ChatCompletion
    if stream:
        with gpt.chat.completions.stream(
            model=model, messages=messages, tools=tools if tool else openai.omit
        ) as events:
            reply = events.get_final_completion()
    else:
        reply = gpt.chat.completions.create(model=model, messages=messages, tools=tools if tool else openai.omit)
    message = reply.choices[0].message
    for call in message.tool_calls or []:
        assert call.type == "function"
        return json.loads(call.function.arguments)
    return message.content


def responses(prompt: str, model: str, stream: bool, tool: bool) -> object:
    tools: list[openai.types.responses.ToolParam] = [
        {"type": "function", "name": "send", "parameters": SCHEMA, "strict": False}
    ]
    reply: openai.types.responses.Response
    deltas = None
    if stream:
        with gpt.responses.stream(model=model, input=prompt, tools=tools if tool else openai.omit) as events:
            deltas = "".join(getattr(event, "delta", "") for event in events)
            reply = events.get_final_response()
    else:
        reply = gpt.responses.create(model=model, input=prompt, tools=tools if tool else openai.omit)
    item = reply.output[0]
    text = item.arguments if item.type == "function_call" else reply.output_text
    assert deltas in (None, text), (deltas, text)
    return json.loads(text) if tool else text


def messages(prompt: str, model: str, stream: bool, tool: bool) -> object:
    turns: list[anthropic.types.MessageParam] = [{"role": "user", "content": prompt}]
    tools: list[anthropic.types.ToolParam] | anthropic.Omit = anthropic.omit
    if tool:
        tools = [{"name": "send", "input_schema": SCHEMA}]
    reply: anthropic.types.Message
    if stream:
        with claude.messages.stream(model=model, max_tokens=99, messages=turns, tools=tools) as events:
            reply = events.get_final_message()
    else:
        reply = claude.messages.create(model=model, max_tokens=99, messages=turns, tools=tools)
    block = reply.content[0]
    return block.input if block.type == "tool_use" else getattr(block, "text", None)


def check_api(ask: Callable[[str, str, bool, bool], object]) -> None:
    for model, stream in [("whole", False), *((cut, True) for cut in CUTS)]:
        for tool, want in (False, TEXT), (True, {"to": TEXT}):
            got = ask(PROMPT, model, stream, tool)
            assert got == want, (ask.__name__, model, got)
    for stream in False, True:
        assert ask(SECRET, "whole", stream, False) == "password: <SECRET> now"
        try:
            ask(SECRET, "whole", stream, True)
        except (openai.APIError, anthropic.APIError) as error:
            assert "unresolved: <SECRET>" in str(error), error
        else:
            raise AssertionError(f"{ask.__name__}: a tool got <SECRET>")


def check_agent(streaming: bool, use_responses_api: bool) -> None:
    received = []

    def send(to: str) -> str:
        """Sends a letter."""
        received.append(to)
        return f"Sent to {to}, with a copy to «grace@example.com»"

    model = ChatOpenAI(
        model="any",
        base_url=URL + "/v1",
        api_key=SecretStr("test"),
        streaming=streaming,
        use_responses_api=use_responses_api,
    )
    result = create_agent(model, [send]).invoke({"messages": [{"role": "user", "content": PROMPT}]})
    assert received == [TEXT], received
    assert result["messages"][-1].text == "grace@example.com", result


for api in chat, responses, messages:
    check_api(api)
assert gpt.embeddings.create(model="any", input=[TEXT]).data[0].embedding == [0.5]
for streaming in False, True:
    for use_responses_api in False, True:
        check_agent(streaming, use_responses_api)
