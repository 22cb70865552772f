"""A webhook on loopback that keeps to the limits and error replies in Discord's documentation."""

import json
import re
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

import pytest

TOKEN = "made-up-token-for-tests"


def refusal(status, code, message):
    return status, {"code": code, "message": message}


class Channel:
    def __init__(self):
        self.messages, self.requests, self.ids = {}, [], count(100)
        self.token, self.forum, self.file_limit = TOKEN, False, 10 << 20
        self.turn_away = []  # replies to give before looking at a request
        self.spoil = []  # replies to give after acting on one; None gives none at all

    def answer(self, method, address, payload, files):
        self.requests.append(method)
        if self.turn_away:
            return self.turn_away.pop(0)
        reply = self._act(method, urlsplit(address).path, dict(parse_qsl(urlsplit(address).query)), payload, files)
        return self.spoil.pop(0) if self.spoil else reply

    def _act(self, method, path, query, payload, files):
        webhook, token, id = re.fullmatch(r"/api(?:/v10)?/webhooks/(\d+)/([^/]+)(?:/messages/(\d+))?", path).groups()
        if webhook != "1":
            return refusal(404, 10015, "Unknown Webhook")
        if token != self.token:
            return refusal(401, 50027, "Invalid Webhook Token")
        if any(len(data) > self.file_limit for _, data in files.values()):
            return refusal(413, 40005, "Request entity too large")
        if len(payload["content"]) > 2000 or len(files) > 10 or len(payload.get("thread_name", "")) > 100:
            return refusal(400, 50035, "Invalid Form Body")
        if "thread_name" in payload and not self.forum:
            return refusal(400, 220003, "Webhooks can only create threads in forum channels")
        if method == "POST":
            if self.forum and "thread_name" not in payload and "thread_id" not in query:
                return refusal(400, 220001, "Webhooks posted to forum channels must have a thread_name or thread_id")
            thread = str(next(self.ids)) if "thread_name" in payload else query.get("thread_id")
            self.messages[id := str(next(self.ids))] = {"thread": thread, "files": []}
        elif id not in self.messages or self.messages[id]["thread"] != query.get("thread_id"):
            return refusal(404, 10008, "Unknown Message")
        message = self.messages[id]
        if "attachments" in payload:
            message["files"] = [files[f"files[{attachment['id']}]"] for attachment in payload["attachments"]]
        else:
            message["files"] += files.values()
        message |= {"content": payload["content"], "may_ping": payload.get("allowed_mentions") != {"parse": []}}
        if method == "POST" and query.get("wait") != "true":
            return 204, ""
        return 200, {"id": id, "channel_id": message["thread"] or "7"}


@pytest.fixture
def channel():
    channel, over = Channel(), Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
            form = message_from_bytes(head + self.rfile.read(int(self.headers["Content-Length"])), policy=policy.HTTP)
            parts = {
                part.get_param("name", header="content-disposition"): (
                    part.get_filename(),
                    part.get_payload(decode=True),
                )
                for part in form.iter_parts()
            }
            reply = channel.answer(self.command, self.path, json.loads(parts.pop("payload_json")[1]), parts)
            if reply is None:
                over.wait()
                return
            status, body, *headers = reply
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        do_PATCH = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        channel.url = f"http://127.0.0.1:{server.server_port}/api/webhooks/1/{TOKEN}"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield channel
        over.set()
        server.shutdown()
