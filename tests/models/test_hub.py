import json
import shutil
import time
from contextlib import nullcontext

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save

from clew import ModelError, long_steps
from clew.models import hub
from clew.models.embedder import ENGLISH_MODEL
from clew.models.hub import Wanted, fetch
from clew.models.model_files import locate, locate_with_head
from tests.support.hub_server import HubServer
from tests.support.mcp_client import served

WEIGHTS = bytes(range(256)) * 12_000
FILES = {"tokenizer.json": b"[1]", "config.json": b"{}", "a.onnx": WEIGHTS, "b.onnx": b"unwanted"}
TINY = Wanted("acme/tiny", ("missing.onnx", "a.onnx", "b.onnx"), ("pooling.json",))


@pytest.fixture(scope="module")
def real_files():
    folder = locate(ENGLISH_MODEL).tokenizer.parent
    names = ("tokenizer.json", "config.json", "onnx/model_quantized.onnx")
    return {name: (folder / name).read_bytes() for name in names}


@pytest.fixture
def server(real_files, tmp_path, monkeypatch):
    """A mock hub and empty caches, for this process and its children."""
    with HubServer(FILES) as server:
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache" / "hub"))
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache" / "hub"))
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", server.url)
        monkeypatch.setattr(hub, "_failures", {})
        monkeypatch.setattr(hub, "policy", hub.Policy())
        yield server


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(hub, "_SECONDS_BETWEEN_ATTEMPTS", 0)


def test_only_what_is_wanted_is_downloaded_with_progress(server, monkeypatch):
    steps = []
    monkeypatch.setattr(long_steps, "display", lambda: nullcontext(lambda *s: steps.append(s)))
    folder = fetch(TINY)
    assert (folder.name, (folder / "a.onnx").read_bytes()) == (server.main, WEIGHTS)
    assert not (folder / "b.onnx").exists()
    assert steps[-1] == ("acme/tiny, MB", 3, 3)


def test_a_cached_model_needs_no_network_whoever_downloaded_it(server, tmp_path):
    folder = fetch(TINY)
    server.requests.clear()
    assert fetch(TINY) == folder
    shutil.rmtree(tmp_path / "cache" / "clew")
    assert fetch(TINY) == folder
    assert server.requests == []


def test_a_silent_hub_is_given_up_on_and_not_asked_again_at_once(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10**9)
    monkeypatch.setattr("clew.models.download._MOST_SECONDS_FOR_A_LISTING", 0.3)
    server.answering.clear()
    for _ in range(2):
        with pytest.raises(ModelError, match=r"acme/tiny \(.*timed out.*Check the name"):
            fetch(TINY)
    assert sum("/api/models/" in path for _, path, _ in server.requests) <= 1


def test_half_a_download_says_so_and_resumes(server, eager):
    server.cut_at = 2_000_000
    with pytest.raises(ModelError, match=r"stopped after 2\.0 MB"):
        fetch(TINY)
    server.cut_at = None
    assert (fetch(TINY) / "a.onnx").read_bytes() == WEIGHTS
    assert server.requests[-1][2] == "bytes=2000000-"


def test_a_file_that_arrives_damaged_is_not_kept(server, eager):
    server.corrupts = True
    with pytest.raises(ModelError, match="damaged on the way"):
        fetch(TINY)
    server.corrupts = False
    assert (fetch(TINY) / "tokenizer.json").read_bytes() == b"[1]"


@pytest.mark.parametrize("name", ["a.onnx", "config.json"])
def test_a_cached_file_that_was_cut_short_is_fetched_again(server, name):
    (fetch(TINY) / name).write_bytes(b"x")
    assert (fetch(TINY) / name).read_bytes() == FILES[name]


def tiny_reader():
    shapes = {
        f"embeddings.{kind}_embeddings": (8, 4) for kind in ("word", "position", "token_type")
    }
    dense = ["attention.self.query", "attention.self.key", "attention.self.value"]
    dense += ["attention.output.dense", "intermediate.dense", "output.dense"]
    shapes |= {f"encoder.layer.0.{name}": (4, 4) for name in dense} | {"qa_outputs": (2, 4)}
    norms = ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output")
    shapes |= {f"{name}.LayerNorm": (4,) for name in norms}
    random = np.random.default_rng(0).random
    weights = {f"{name}.weight": random(shape, np.float32) for name, shape in shapes.items()}
    weights |= {f"{name}.bias": random(shape[0], np.float32) for name, shape in shapes.items()}
    config = {"model_type": "bert", "num_attention_heads": 1, "num_hidden_layers": 1}
    config = json.dumps(config | {"layer_norm_eps": 1e-12}).encode()
    return {"tokenizer.json": b"[1]", "config.json": config, "model.safetensors": save(weights)}


def test_a_checkpoint_is_kept_only_as_its_graph(server, tmp_path):
    server.publish(tiny_reader())
    graph, _ = locate_with_head("acme/reader", "span")
    own = {file: file.read_bytes() for file in (graph, graph.with_suffix(".data"))}
    kept = {f for f in (tmp_path / "cache").rglob("*") if f.is_file() and f.stat().st_size > 500}
    assert graph in kept <= own.keys()

    server.requests.clear()
    shutil.rmtree(tmp_path / "cache" / "clew")  # the hub's cache alone is enough
    assert locate_with_head("acme/reader", "span")[0] == graph
    assert server.requests == []

    for file, content in own.items():
        file.write_bytes(content[:-1])
        assert locate_with_head("acme/reader", "span")[0] == graph
        assert file.read_bytes() == content


def test_a_checkpoint_that_was_there_stays_and_gives_the_same_graph(server, tmp_path):
    files = tiny_reader()
    server.publish(files)
    downloaded = locate_with_head("acme/reader", "span")[0].with_suffix(".data").read_bytes()
    theirs = tmp_path / "cache" / "hub" / "models--acme--other" / "snapshots" / server.main
    theirs.mkdir(parents=True)
    for name, content in files.items():
        (theirs / name).write_bytes(content)
    assert locate_with_head("acme/other", "span")[0].with_suffix(".data").read_bytes() == downloaded
    assert {file.name: file.read_bytes() for file in theirs.iterdir()} == files


def test_an_int8_export_is_fetched_in_the_place_of_a_full_size_one(server, real_files):
    int8 = real_files["onnx/model_quantized.onnx"]
    files = {name: real_files[name] for name in ("tokenizer.json", "config.json")}
    server.publish(files | {"onnx/model.onnx": WEIGHTS, "onnx/model_quint8_avx2.onnx": int8})
    graph = locate("acme/embedder").graph
    assert graph.read_bytes() == int8
    assert not graph.with_name("model.onnx").exists()


def test_a_project_keeps_its_revision_when_the_hub_moves_on(
    server, real_files, project, notes, tmp_path, caplog
):
    first = server.publish(real_files)
    notes.write("Dog.md", "The puppy sleeps in its basket.")
    project.index(notes, model="acme/embedder")
    server.publish(real_files | {"onnx/model_quantized.onnx": b"other weights"})
    shutil.rmtree(tmp_path / "cache")
    project.close()
    assert project.search("young canine", mode="vector")[0].title == "Dog"

    del server.revisions[first]
    shutil.rmtree(tmp_path / "cache")
    project.close()
    assert project.search("puppy")[0].title == "Dog"
    assert f"no revision {first}" in caplog.text


def test_no_mcp_call_waits_for_a_download(server, real_files):
    server.publish(real_files)
    server.answering.clear()
    with served() as session:
        saved = session.call("remember", text="The puppy sleeps in its basket.")
        assert "being downloaded in the background" in saved["warning"]
        assert session.call("search", query="puppy")["results"]
        assert not any("/resolve/" in path for _, path, _ in server.requests)
        server.answering.set()
        for attempt in range(600):
            session.call("remember", text=f"Parcel {attempt} has arrived.")
            if session.call("status")["model"]:
                break
            time.sleep(0.1)
        found = session.call("search", query="young canine napping", mode="vector")
        assert "puppy" in found["results"][0]["text"]


def test_a_search_uses_the_model_as_soon_as_it_has_arrived(
    server, real_files, project, notes, tmp_path
):
    revision = server.publish(real_files)
    notes.write("Dog.md", "The puppy sleeps in its basket.")
    project.index(notes)
    shutil.rmtree(tmp_path / "cache")
    project.close()
    server.answering.clear()
    hub.policy.waits = False
    with pytest.raises(ModelError, match="being downloaded"):
        project.search("young canine", mode="vector")
    server.answering.set()
    hub.policy.waits = True
    locate(ENGLISH_MODEL, revision)
    assert project.search("young canine", mode="vector")[0].title == "Dog"
