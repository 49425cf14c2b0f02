"""A local server that speaks the chat completions protocol, and answers as a test tells it to."""

import json
import re

from werkzeug.wrappers import Response


class MockModel:
    def __init__(self, pages):
        self.prompts = []
        self.policy = picking()
        self.reasoning = 0  # tokens that it spends before it answers
        self.env = {"TESTDRIVER_MODEL": "ollama:mock", "OLLAMA_BASE_URL": f"{pages.url}/v1"}
        pages["/v1/chat/completions"] = self

    def __call__(self, request):
        self.prompts.append(request.get_data(as_text=True))
        question = request.get_json()["messages"][-1]["content"]
        answer = self.policy(question)
        if isinstance(answer, Response):
            return answer
        if isinstance(answer, int):
            return Response("{}", answer, content_type="application/json")
        message = {
            "role": "assistant",
            "content": answer if isinstance(answer, str) else json.dumps(answer),
        }
        limit = request.json.get("max_completion_tokens") or request.json["max_tokens"]
        ending = "stop" if limit > self.reasoning else "length"
        if ending == "length":
            message["content"] = message["content"][:9]
        body = {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": "mock",
            "choices": [{"index": 0, "finish_reason": ending, "message": message}],
            "usage": {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100},
        }
        return Response(json.dumps(body), content_type="application/json")


def picking(*patterns, argument=""):
    """The control that matches the earliest pattern, or none."""

    def policy(question):
        for pattern in patterns:
            if found := re.search(rf"^(\d+)\. .*{pattern}", question, re.MULTILINE):
                return {"operation": "click", "control": int(found[1]), "argument": argument}
        return {"operation": "none", "control": 0, "argument": ""}

    return policy
