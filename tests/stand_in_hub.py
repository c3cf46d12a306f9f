"""Enough of the Hugging Face Hub, on loopback, for the real client to publish and download.

A test module gets the `hub` fixture with `pytest_plugins = ["stand_in_hub"]`. Each user's token is
`hf_<user>`. Large files go by LFS; Xet, the real Hub's newer transfer, is not imitated.
"""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import huggingface_hub
import pytest
from huggingface_hub import constants
from huggingface_hub.repocard import RepoCard
from huggingface_hub.utils.sha import git_hash

LARGE = (".safetensors", ".png", ".mp4", ".tflite")
API = r"/api/(?P<kind>model|space)s/(?P<id>[^/]+/[^/]+)"
SITE = r"/(?:(?P<kind>space)s/)?(?P<id>[^/]+/[^/]+?)"
ROUTES = [
    ("POST", "/api/repos/create", "create"),
    ("POST", "/api/validate-yaml", "validate"),
    ("GET", "/api/whoami-v2", "whoami"),
    ("GET", "/api/models", "search"),
    ("PUT", "/lfs/(?P<oid>.+)", "store"),
    ("GET", API + "(?:/revision/(?P<revision>[^/]+))?", "info"),
    ("GET", API + "/auth-check", "admit"),
    ("GET", API + "/tree/(?P<revision>[^/]+)", "tree"),
    ("GET", API + "/user-access-request/accepted", "accepted"),
    ("POST", API + "/user-access-request/handle", "handle_request"),
    ("PUT", API + "/settings", "settings"),
    ("POST", API + "/(?:hardware|variables)", "configure"),
    ("POST", API + "/preupload/main", "preupload"),
    ("POST", API + "/commit/main", "commit"),
    ("POST", SITE + r"\.git/info/lfs/objects/batch", "batch"),
    ("GET", SITE + "/resolve/(?P<revision>[^/]+)/(?P<path>.+)", "resolve"),
]


@dataclass
class Repo:
    """`settings` holds what it was created and configured with; `readers` may pass its gate.

    As on the Hub, the readers outlive any change of the gate.
    """

    id: str
    private: bool = False
    gated: str | bool = False
    settings: dict = field(default_factory=dict)
    readers: set[str] = field(default_factory=set)
    commits: dict[str, dict[str, bytes]] = field(default_factory=dict)
    refs: dict[str, str] = field(default_factory=dict)
    claimed_sizes: dict[str, int] = field(default_factory=dict)

    @property
    def owner(self) -> str:
        return self.id.split("/")[0]

    @property
    def files(self) -> dict[str, bytes]:
        return self.commits[self.refs["main"]] if self.commits else {}

    def commit(self, changes: dict[str, bytes | None]) -> str:
        """None deletes a file."""
        sha = hashlib.sha1(f"{self.id} {len(self.commits)}".encode()).hexdigest()
        self.commits[sha] = {p: c for p, c in (self.files | changes).items() if c is not None}
        self.refs["main"] = sha
        return sha


class Refusal(Exception):
    """The status, and the Hub's code for it."""


class StandInHub(ThreadingHTTPServer):
    """`requests` logs (method, path, user). `organisations` lists each one's members.

    Set `outage` to a status to answer only with that. Clear `answering` to make every call hang.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.models: dict[str, Repo] = {}
        self.spaces: dict[str, Repo] = {}
        self.blobs: dict[str, bytes] = {}
        self.requests: list[tuple[str, str, str | None]] = []
        self.organisations: dict[str, set[str]] = {}
        self.outage: int | None = None
        self.answering = threading.Event()
        self.answering.set()

    def add(self, repo_id: str, files: dict[str, bytes], kind: str = "model", **options) -> Repo:
        repo = getattr(self, f"{kind}s")[repo_id] = Repo(repo_id, **options)
        repo.commit({".gitattributes": b"*.safetensors filter=lfs\n", **files})
        return repo

    def stop(self) -> None:
        self.answering.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    server: StandInHub

    def do_GET(self):
        address = urlsplit(self.path)
        self.query = parse_qs(address.query)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.user = self.headers.get("Authorization", "").partition("hf_")[2] or None
        self.server.requests.append((self.command, address.path, self.user))
        self.server.answering.wait(120)
        self.extra = {}
        try:
            status, reply = 200, self.route(address.path)
        except Refusal as refusal:
            status, code = refusal.args
            reply = {"error": code, "url": f"{self.server.url}/{self.extra.pop('repo', '')}"}
            self.extra = {"X-Error-Code": code, "Content-Type": "application/json"}
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **self.extra}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_HEAD = do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass

    def route(self, path):
        if self.server.outage:
            raise Refusal(self.server.outage, "Outage")
        for method, pattern, action in ROUTES:
            found = re.fullmatch(pattern, path)
            if found and method == self.command.replace("HEAD", "GET"):
                given = {name: unquote(text) for name, text in found.groupdict().items() if text}
                if "id" in given:
                    given["repo"] = self.find(given.pop("kind", "model"), given.pop("id"))
                return getattr(self, action)(**given)
        raise Refusal(404, "NoSuchRoute")

    def find(self, kind, repo_id):
        """Like the Hub, it does not tell a private repository from a missing one."""
        repo = getattr(self.server, f"{kind}s").get(repo_id)
        if repo is None or (repo.private and not self.belongs_to(repo.owner)):
            raise Refusal(404 if self.user else 401, "RepoNotFound")
        if self.command in ("POST", "PUT"):
            self.require(repo.owner)
        return repo

    def belongs_to(self, owner):
        return self.user in self.server.organisations.get(owner, {owner})

    def require(self, owner):
        if not self.belongs_to(owner):
            raise Refusal(403 if self.user else 401, "NoRightToWrite")

    def commit_of(self, repo, revision):
        if (sha := repo.refs.get(revision, revision)) not in repo.commits:
            raise Refusal(404, "RevisionNotFound")
        return sha

    def create(self):
        asked = json.loads(self.body)
        self.require(owner := asked["organization"] or self.user)
        kind, repo_id = asked.get("type", "model"), f"{owner}/{asked['name']}"
        self.extra["repo"] = path = f"spaces/{repo_id}" if kind == "space" else repo_id
        if repo_id in getattr(self.server, f"{kind}s"):
            raise Refusal(409, "AlreadyCreated")
        private = asked.get("visibility") == "private"
        self.server.add(repo_id, {}, kind, private=private, settings=asked)
        return {"url": f"{self.server.url}/{path}"}

    def validate(self):
        RepoCard(json.loads(self.body)["content"])
        return {}

    def whoami(self):
        orgs = [{"name": name} for name in self.server.organisations if self.belongs_to(name)]
        return {"name": self.user, "type": "user", "orgs": orgs}

    def search(self):
        found = []
        for repo in self.server.models.values():
            card = RepoCard(repo.files.get("README.md", b"---\ntags: []\n---\n").decode()).data
            tagged = set(self.query.get("filter", [])) <= set(card.get("tags") or [])
            if tagged and (not repo.private or self.belongs_to(repo.owner)):
                found.append({"id": repo.id, "gated": repo.gated, "cardData": card.to_dict()})
        return found

    def info(self, repo, revision="main"):
        sha, siblings = self.commit_of(repo, revision), []
        for path, content in repo.commits[sha].items():
            size = repo.claimed_sizes.get(path, len(content))
            siblings.append({"rfilename": path, "size": size, "blobId": git_hash(content)})
            if path.endswith(LARGE):
                siblings[-1]["lfs"] = {"size": size, "sha256": _oid(content), "pointerSize": 130}
        state = {"private": repo.private, "gated": repo.gated}
        return {"id": repo.id, "sha": sha, "siblings": siblings, **state}

    def admit(self, repo):
        """An organisation's members pass its gate unasked."""
        if repo.gated and not (self.user in repo.readers or self.belongs_to(repo.owner)):
            raise Refusal(403 if self.user else 401, "GatedRepo")
        return {}

    def accepted(self, repo):
        self.require(repo.owner)
        state = {"status": "accepted", "timestamp": "2026-01-01T00:00:00.000Z"}
        return [{"user": {"user": user}, "requestId": user, **state} for user in repo.readers]

    def handle_request(self, repo):
        asked = json.loads(self.body)
        change = repo.readers.add if asked["status"] == "accepted" else repo.readers.discard
        change(asked.get("user") or asked["requestId"])
        return {}

    def tree(self, repo, revision):
        files = repo.commits[self.commit_of(repo, revision)].items()
        return [{"type": "file", "path": p, "size": len(c), "oid": _oid(c)} for p, c in files]

    def settings(self, repo):
        asked = json.loads(self.body)
        repo.gated = asked.get("gated", repo.gated)
        if "visibility" in asked:
            repo.private = asked["visibility"] == "private"
        return {}

    def configure(self, repo):
        repo.settings |= json.loads(self.body)
        return {"stage": "BUILDING"}

    def preupload(self, repo):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(LARGE) else "regular" for path in paths}
        return {
            "files": [{"path": p, "uploadMode": modes[p], "shouldIgnore": False} for p in paths]
        }

    def batch(self, repo):
        objects = json.loads(self.body)["objects"]
        for item in objects:
            item["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{item['oid']}"}}
        return {"transfer": "basic", "objects": objects}

    def store(self, oid):
        self.server.blobs[oid] = self.body
        return {}

    def commit(self, repo):
        changes = {}
        for line in map(json.loads, self.body.splitlines()[1:]):
            value = line["value"]
            content = base64.b64decode(value["content"]) if line["key"] == "file" else None
            changes[value["path"]] = self.server.blobs[value["oid"]] if "oid" in value else content
        sha = repo.commit(changes)
        return {"commitOid": sha, "commitUrl": f"{self.server.url}/{repo.id}/commit/{sha}"}

    def resolve(self, repo, revision, path):
        self.admit(repo)
        sha = self.commit_of(repo, revision)
        if (content := repo.commits[sha].get(path)) is None:
            raise Refusal(404, "EntryNotFound")
        self.extra = {"X-Repo-Commit": sha, "ETag": f'"{_oid(content)}"'}
        return content


def _oid(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def hub(tmp_path_factory, monkeypatch):
    """The only Hub that this process and its children know, with an empty cache and no token.

    To log in: `monkeypatch.setenv("HF_TOKEN", "hf_<user>")`.
    """
    server, home = StandInHub(), tmp_path_factory.mktemp("hub")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    settings = {
        "HF_HOME": str(home),
        "HF_HUB_CACHE": str(home / "hub"),
        "HF_TOKEN_PATH": str(home / "token"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_XET": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }
    for name, value in settings.items():  # the client read its environment when it was imported
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", server.url)
    for name, value in {**settings, "HF_ENDPOINT": server.url, "no_proxy": "127.0.0.1"}.items():
        monkeypatch.setenv(name, str(value))
    for name in ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    huggingface_hub.close_session()
    yield server
    server.stop()
    huggingface_hub.close_session()
