"""Runs scripts/comment against a stand-in for GitHub's API, on loopback."""

import json
import os
import subprocess
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

BOT = "github-actions[bot]"
TOKEN = "made-up"
comments: list[dict[str, Any]] = []


def add(author: str, body: str) -> None:
    comments.append({"id": len(comments), "user": {"login": author}, "body": body})


class IssueComments(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        query = parse_qs(urlsplit(self.path).query)
        page, size = int(query["page"][0]), int(query["per_page"][0])
        self.answer(comments[(page - 1) * size : page * size])

    def do_POST(self) -> None:
        add(BOT, self.body())
        self.answer({})

    def do_PATCH(self) -> None:
        comments[int(self.path.removeprefix("/repos/a/b/issues/comments/"))]["body"] = (
            self.body()
        )
        self.answer({})

    def body(self) -> str:
        return str(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        )

    def answer(self, content: object) -> None:
        self.send_response(
            200 if self.headers["Authorization"] == f"Bearer {TOKEN}" else 401
        )
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


class Comment(unittest.TestCase):
    def setUp(self) -> None:
        comments.clear()
        self.server = self.enterContext(HTTPServer(("127.0.0.1", 0), IssueComments))
        threading.Thread(target=self.server.serve_forever).start()
        self.addCleanup(self.server.shutdown)

    def post(
        self, job: str, text: str, has_findings: bool = True, token: str = TOKEN
    ) -> int:
        report = Path(self.enterContext(tempfile.TemporaryDirectory())) / "report"
        report.write_text(text)
        variables = {
            "PATH": os.environ["PATH"],
            "GITHUB_API_URL": f"http://127.0.0.1:{self.server.server_port}",
            "GITHUB_REPOSITORY": "a/b",
            "NUMBER": "7",
            "TOKEN": token,
            "JOB": job,
            "REPORT": str(report),
            "HAS_FINDINGS": "true" if has_findings else "",
        }
        script = Path(__file__).with_name("comment")
        return subprocess.run([script], env=variables, check=False).returncode

    def test_a_job_updates_its_own_comment_and_no_other(self) -> None:
        self.post("one", "first")
        quoted = comments.pop()["body"]
        for _ in range(120):
            add("reviewer", quoted)
        self.post("one", "first")
        self.post("two", "second")
        add(BOT, "a plan\nfrom another job")
        self.assertEqual(
            self.post("one", 'a "quote" and $(this)', has_findings=False), 0
        )
        texts = [comment["body"].split("\n", 1)[1] for comment in comments]
        wanted = ["first"] * 120 + [
            'a "quote" and $(this)',
            "second",
            "from another job",
        ]
        self.assertEqual(texts, wanted)

    def test_a_clean_pull_request_gets_none(self) -> None:
        self.assertEqual(
            (self.post("one", "clean", has_findings=False), comments), (0, [])
        )

    def test_a_refusal_fails_the_step(self) -> None:
        self.assertNotEqual(self.post("one", "text", token="wrong"), 0)
        self.assertEqual(comments, [])


if __name__ == "__main__":
    unittest.main()
