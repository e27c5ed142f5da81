"""As much of the Hugging Face Hub, on loopback, as its real client needs to publish and download."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

WRITER, READER = "hf_writerToken", "hf_readerToken"
USER = "tester"
REPO = r"(?P<kind>model|dataset|space)s/(?P<name>[^/]+/[^/]+)"


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.private, self.blobs, self.requests = {}, {}, {}, []


def _commit(files):
    return hashlib.sha1(repr(sorted((name, hash(content)) for name, content in files.items())).encode()).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send(self, body, status=200, headers=()):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (("Content-Length", len(body)), *dict(headers).items()):
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def answer(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        hub.requests.append((self.command, path))
        if path == "/api/whoami-v2":
            return self.send({"name": USER}) if token in (WRITER, READER) else self.send({"error": "Invalid"}, 401)
        if path == "/api/validate-yaml":
            return self.send({})
        if path.startswith("/blobs/"):
            hub.blobs[path.removeprefix("/blobs/")] = body
            return self.send({})
        if self.command == "POST":
            return self.write(path, body) if token == WRITER else self.send({"error": "Forbidden"}, 403)
        return self.read(path)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def write(self, path, body):
        hub = self.server
        if path == "/api/repos/create":
            request = json.loads(body)
            key = request.get("type") or "model", f"{request['organization']}/{request['name']}"
            status = 409 if key in hub.repos else 200
            hub.repos.setdefault(key, {})
            hub.private.setdefault(key, bool(request.get("private")) or request.get("visibility") == "private")
            return self.send({"url": f"{hub.url}/{'' if key[0] == 'model' else key[0] + 's/'}{key[1]}"}, status)
        if path.endswith("/objects/batch"):
            objects = json.loads(body)["objects"]
            actions = [one | {"actions": {"upload": {"href": f"{hub.url}/blobs/{one['oid']}"}}} for one in objects]
            return self.send({"objects": actions})
        if "/preupload/" in path:
            modes = {
                f["path"]: "lfs" if f["path"].endswith("safetensors") else "regular" for f in json.loads(body)["files"]
            }
            return self.send({"files": [{"path": p, "uploadMode": m, "shouldIgnore": False} for p, m in modes.items()]})
        kind, name = re.match(f"/api/{REPO}/commit/", path).groups()
        files = hub.repos[kind, name]
        for operation in map(json.loads, body.splitlines()):
            value = operation["value"]
            if operation["key"] == "deletedFile":
                del files[value["path"]]
            elif operation["key"] != "header":
                files[value["path"]] = hub.blobs[value["oid"]] if "oid" in value else base64.b64decode(value["content"])
        return self.send({"commitOid": _commit(files), "commitUrl": f"{hub.url}/{name}/commit/{_commit(files)}"})

    def read(self, path):
        api = re.fullmatch(f"/api/{REPO}(?:/(?P<action>revision|tree)/[^/]+(?P<folder>/.+)?)?", path)
        download = re.fullmatch(r"/(?P<name>[^/]+/[^/]+)/resolve/[^/]+/(?P<file>.+)", path)
        key = (api["kind"], api["name"]) if api else ("model", download and download["name"])
        if key not in self.server.repos:
            return self.send({}, 404, {"X-Error-Code": "RepoNotFound"})
        files = self.server.repos[key]
        headers = {"X-Repo-Commit": _commit(files)}
        if api["folder"] if api else download["file"] not in files:
            return self.send({}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        if not api:
            content = files[download["file"]]
            return self.send(content, 200, headers | {"ETag": f'"{hashlib.sha1(content).hexdigest()}"'})
        if api["action"] == "tree":
            return self.send([{"type": "file", "path": name, "size": len(c), "oid": "0"} for name, c in files.items()])
        siblings = [{"rfilename": name} for name in files]
        return self.send(
            {"id": key[1], "sha": _commit(files), "private": self.server.private[key], "siblings": siblings}
        )
