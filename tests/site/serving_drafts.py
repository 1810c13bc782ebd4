"""`findings serve` in a thread, and a client that speaks to it as the review page does."""

import json
import queue
import re
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import findings


@contextmanager
def serving_drafts(lab):
    addresses, stop = queue.Queue(), threading.Event()
    options = {"on_start": addresses.put, "stop": stop, "workspace": lab.root}
    (thread := threading.Thread(target=findings.serve, args=(0,), kwargs=options)).start()
    try:
        yield addresses.get(timeout=60)
    finally:
        stop.set()
        thread.join()


class Client:
    def __init__(self, address, number):
        self.host, self.top = urlsplit(address)[1:3]
        self.path = f"{self.top}review/{number}"
        self.token = re.search(r'name="token" content="(.*?)"', self.send("GET", self.path)[1].decode())[1]
        self.headers = {"X-Findings-Token": self.token, "Origin": f"http://{self.host}"}

    def send(self, method, path, body=None, headers=None):
        connection = HTTPConnection(self.host)
        try:
            connection.request(method, path, body, {name: value for name, value in (headers or {}).items() if value})
            self.response = connection.getresponse()
            return self.response.status, self.response.read()
        finally:
            connection.close()

    def news(self):
        return json.loads(self.send("GET", f"{self.path}/news", headers=self.headers)[1])["news"]

    def number(self, text, nth=0):
        return [number for number in self.news()["numbers"] if number["text"] == text][nth]

    def post(self, choice, **headers):
        status, body = self.send("POST", f"{self.path}/choices", json.dumps(choice), self.headers | headers)
        return status, json.loads(body or "{}").get("refusal", "")

    def answering(self, text, said):
        return {"action": "answer", "reading": self.news()["reading"], "answers": {self.number(text)["key"]: said}}

    def answer(self, text, said):
        return self.post(self.answering(text, said))

    def reject(self, text, *expressions):
        key = self.number(text)["key"]
        return self.post(
            {"action": "reject", "reading": self.news()["reading"], "key": key, "expressions": expressions}
        )

    def undo(self):
        return self.post({"action": "undo"})
