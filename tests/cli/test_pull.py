import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest

from sitrep.artifacts.downloads import ENTAILMENT, RERANKER, REVISIONS
from sitrep.artifacts.manifest import checksum
from sitrep.artifacts.pretrained import find_local, lacking, locate
from sitrep.interface.errors import InputError
from tests.checkpoints import entailment_model, published, reranker_model
from tests.workspaces import Home, json_lines
from warehouse.models.pulling import wanted
from warehouse.store.workspace import Workspace

VERIFIER_ALONE = 'preset = "cpu"\ningest.settle_seconds = 0\ntraining.systems = ["verifier"]\n'


@pytest.fixture
def workspace(cli, tmp_path):
    cli("init", "--preset", "cpu")
    (tmp_path / "sitrep.toml").write_text(VERIFIER_ALONE)
    return tmp_path


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    entailment_model(folder / "models" / ENTAILMENT)
    reranker_model(folder / "models" / RERANKER)
    return folder


@pytest.fixture
def hub(tmp_path_factory, monkeypatch):
    """Serves one sharded model under any name, but no file in `refused`."""
    folder = tmp_path_factory.mktemp("hub")
    published(folder, shard_size="40KB")

    class Hub(BaseHTTPRequestHandler):
        files = {path.name: path for path in folder.iterdir()}  # noqa: RUF012
        refused, sent = set(), []

        def do_GET(self):
            path = urlsplit(self.path).path
            name, tag = path.rpartition("/")[2], "0"
            if "/tree/" in path:
                listed = ({"path": n, "size": p.stat().st_size} for n, p in self.files.items())
                body = json.dumps([one | {"type": "file", "oid": "0"} for one in listed]).encode()
            elif path.startswith("/api/"):
                siblings = [{"rfilename": name} for name in self.files]
                body = json.dumps({"id": ENTAILMENT, "sha": name, "siblings": siblings}).encode()
            else:
                body, tag = self.files[name].read_bytes(), checksum(self.files[name])
                self.sent += [path] * (self.command == "GET" and name not in self.refused)
            self.send_response(403 if name in self.refused else 200)
            self.send_header("Content-Length", len(body))
            self.send_header("ETag", f'"{tag}"')
            self.send_header("X-Repo-Commit", REVISIONS[ENTAILMENT])
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path_factory.mktemp("cache")))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield Hub
        server.shutdown()


def test_init_status_and_doctor_say_what_pull_would_add_until_it_is_done(cli, workspace, bundle):
    advice = f"`sitrep pull` would add {ENTAILMENT} for the verifier"
    for command in (["init"], ["status", "--format", "csv"], ["doctor", "--format", "csv"]):
        assert advice in cli(*command)[1]
    assert Workspace(workspace).settings.pretrained() == []
    assert "is here now" in cli("pull", "--from", bundle)[1]
    assert "was here already" in cli("pull")[1]
    assert "pull" not in cli("init")[1].replace(str(workspace), "")
    assert Workspace(workspace).settings.pretrained() == [ENTAILMENT]


def test_documents_alone_are_enough_to_verify(cli, workspace, bundle):
    (workspace / "inbox/documents/bridge.txt").write_text("The bridge carries 46 tons.")
    (workspace / "claims.csv").write_text(
        "claim_id,claim\na,The bridge carries 46 tons.\nb,The bridge carries 48 tons.\n"
    )
    Home(workspace).ingest()
    code, _, errors = cli("verify", "claims.csv")
    assert code == 1 and "`sitrep pull`" in errors
    cli("pull", "--from", bundle)
    true, false = json_lines(cli("verify", "claims.csv", "--format", "jsonl")[1])
    assert (true["label"], false["label"]) == ("supported", "refuted")
    assert false["note"] == "The claim has 48 tons, and the evidence 46 tons."


def test_the_index_gains_the_reranker_and_the_editor_its_encoder(cli, workspace, bundle):
    settings = VERIFIER_ALONE.replace('"verifier"', '"retriever", "editor"')
    (workspace / "sitrep.toml").write_text(settings)
    (workspace / "inbox/documents/bridge.txt").write_text("The bridge carries 46 tons.")
    (workspace / "asked.txt").write_text("bridge")
    Home(workspace).ingest()
    assert "46 tons" in cli("search", "asked.txt", "--format", "jsonl")[1]
    assert not list(workspace.glob("artifacts/indexes/*/reranker"))
    cli("pull", "--from", bundle)
    assert "46 tons" in cli("search", "asked.txt", "--format", "jsonl")[1]
    assert len(list(workspace.glob("artifacts/indexes/*/reranker"))) == 1
    assert Workspace(workspace).settings.systems["editor"].encoder.pretrained == RERANKER


def test_a_download_that_is_cut_off_and_started_again_ends_whole(workspace, hub):
    shards = sorted(name for name in hub.files if name.endswith(".safetensors"))
    hub.refused.add(shards[-1])
    first = Home(workspace).start("pull")
    assert "could not be downloaded" in first.communicate(timeout=300)[1]
    assert first.returncode == 1
    assert Workspace(workspace).settings.pretrained() == []
    hub.refused.clear()
    Home(workspace).command_apart("pull")
    pulled = workspace / "pretrained" / ENTAILMENT
    assert all(checksum(pulled / name) == checksum(hub.files[name]) for name in shards)
    assert len(hub.sent) == len(set(hub.sent))
    assert all(REVISIONS[ENTAILMENT] in path for path in hub.sent)


def test_a_model_that_lacks_a_shard_or_part_of_one_is_not_whole(tmp_path):
    published(tmp_path, shard_size="40KB")
    first, *_, last = sorted(tmp_path.glob("*.safetensors"))
    assert find_local(str(tmp_path)) == tmp_path
    last.write_bytes(last.read_bytes()[:-9])
    assert lacking(tmp_path) == f"whole {last.name}"
    first.unlink()
    with pytest.raises(InputError, match=f"holds no whole {first.name}"):
        locate(str(tmp_path))
    (tmp_path / "model.safetensors.index.json").unlink()
    assert lacking(tmp_path) == "weights"


def test_a_damaged_model_is_pulled_again_and_a_damaged_bundle_refused(cli, workspace, bundle):
    cli("pull", "--from", bundle)
    other = shutil.copytree(workspace / "pretrained", workspace / "other" / "pretrained")
    for folder in (other, workspace / "pretrained"):
        (folder / ENTAILMENT / "tokenizer.json").write_text("{}")
    assert "tokenizer.json differs" in cli("pull", "--from", other.parent)[2]
    assert f"does not have {ENTAILMENT}" in cli("pull", "--from", workspace / "out")[2]
    assert "is here now" in cli("pull", "--from", bundle)[1]


def test_a_run_downloads_no_model_that_only_the_preset_names(workspace, monkeypatch):
    asked = []
    monkeypatch.setattr("sitrep.artifacts.downloads.download", asked.append)
    monkeypatch.setattr("sitrep.artifacts.pretrained.find_local", lambda name: None)
    settings = workspace / "sitrep.toml"
    settings.write_text('preset = "gpu"')
    name = Workspace(workspace).settings.systems["writer"].pretrained
    with Workspace(workspace).with_pulled_models(), pytest.raises(InputError, match="sitrep pull"):
        locate(name)
    settings.write_text(f'preset = "gpu"\n[writer]\npretrained = "{name}"')
    with Workspace(workspace).with_pulled_models():
        locate(name)
    assert asked == [name]


def test_a_model_that_the_user_has_turned_off_is_not_pulled(workspace):
    settings = VERIFIER_ALONE + '[verifier.entailment]\npretrained = ""'
    (workspace / "sitrep.toml").write_text(settings)
    assert wanted(Workspace(workspace)) == {}
