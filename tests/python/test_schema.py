"""The server's JSON Schema against the manual's examples and what the server really sends."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
from websockets.sync.client import connect

MANUAL = Path(__file__).parents[2] / "docs" / "protocol.md"


@pytest.fixture
def validator(server):
    return jsonschema.Draft202012Validator(server.get("/api/schema"))


def kind(message):
    return message.get("type") or message.get("action") or message["client"]


def test_the_manual_has_a_valid_example_of_every_message(validator):
    examples = [json.loads(text) for text in re.findall(r"```json\n(.*?)```", MANUAL.read_text(), re.S)]
    for example in examples:
        validator.validate(example)
    tags = re.findall(r'"(?:type|action)": \{[^{}]*"const": "(\w+)"', json.dumps(validator.schema))
    assert len(tags) == 15
    assert set(tags) <= {kind(example) for example in examples}


@pytest.mark.parametrize("variant", ["ultimate-sender", "odds-evens"])
def test_all_that_the_server_sends_is_valid(server, validator, variant):
    seen = set()
    with connect(f"{server.url}?variant={variant}&seat=both&games=1&move_ms=60000") as socket:
        socket.send('{"client":"human"}')
        socket.send("junk")
        while "series_over" not in seen:
            message = json.loads(socket.recv(timeout=30))
            validator.validate(message)
            seen.add(kind(message))
            if kind(message) == "state":
                x, y = message["valid_actions"][0]
                socket.send(json.dumps({"action": "move", "x": x, "y": y, "turn": message["turn"]}))
    assert seen == {"setup", "state", "update", "error", "game_over", "series_over"}


def test_the_schema_refuses_what_the_server_would(validator):
    for message in [{"action": "move", "x": "4", "y": 4}, {"action": "dance"}, {"type": "setup"}, {}]:
        assert not validator.is_valid(message)
