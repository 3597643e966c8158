import gc
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from clew import Clew
from tests.support.llm_server import LlmServer

EXAMPLE = Path(__file__).with_name("notes")
BIOMED = Path(__file__).parents[1] / "example" / "biomed"
BIOMED_FILES = sorted(file for file in BIOMED.iterdir() if file.suffix != ".md")
# The prefixes of the variables that could send a test to a real service.
SERVICES = ("CLEW_LLM", "CLEW_EMBEDDING_", "CLEW_X_", "XAI_", "ANTHROPIC_", "OPENAI_", "OLLAMA_")
SERVICES += ("CLEW_TOKEN", "CLEW_ALLOWED_HOSTS", "CLAUDE_SESSION_ID")
# Folders and files whose tests start browsers, servers and processes, or ask many questions.
SLOW_PATHS = (
    *("cli/", "http/", "mcp/", "quality/", "release/", "services/", "skills/", "web/"),
    *("agent/llm/", "agent/strategies/", "agent/memory/test_report", "agent/test_ask_x"),
    *("indexing/entities/test_identity", "indexing/test_vectors", "indexing/test_watch"),
    *("tools/x/", "tools/memory/test_server", "tools/test_results"),
    *("store/cypher/", "store/test_faults", "contract/test_recall"),
    *("formats/test_ocr", "models/test_hub"),
)
SLOW_FIXTURES = {"clew", "llm"}
pytest_plugins = ["tests.support.neo4j.plugin"]


def pytest_itemcollected(item):
    path = item.path.relative_to(Path(__file__).parent).as_posix()
    if path.startswith(SLOW_PATHS) or SLOW_FIXTURES.intersection(item.fixturenames):
        item.add_marker("slow")


def pytest_make_parametrize_id(val, argname):
    # Packed bytes hold the time of packing, and parallel workers must agree on every id.
    return argname if isinstance(val, bytes) else None


def pytest_collection_finish():
    gc.freeze()  # or each full collection would search all the tests and modules for cycles


class Folder:
    """A folder of sources that a test fills."""

    def __init__(self, path):
        self.path = path
        path.mkdir(exist_ok=True)

    def __fspath__(self):
        return str(self.path)

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def write_records(self, name, *records):
        return self.write(name, "".join(json.dumps(record) + "\n" for record in records))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CLEW_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CLEW_OCR", "off")
    monkeypatch.delenv("CLEW_PROJECT", raising=False)
    for name in [name for name in os.environ if name.startswith(SERVICES)]:
        monkeypatch.delenv(name)
    return tmp_path / "home"


@pytest.fixture
def llm(home, monkeypatch):
    """A scripted server that stands for every provider. No LLM is named."""
    with LlmServer() as server:
        monkeypatch.setenv("CLEW_LLM_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-made-up")
        yield server


@pytest.fixture
def notes(tmp_path):
    return Folder(tmp_path / "notes")


@pytest.fixture
def data(tmp_path):
    """A folder of files to import."""
    return Folder(tmp_path / "data")


@pytest.fixture
def project():
    with Clew("test") as clew:
        yield clew


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """English and Japanese notes, with vectors. Tests only read it."""
    with Clew("example", home=tmp_path_factory.mktemp("home")) as clew:
        clew.index(EXAMPLE)
        yield clew


@pytest.fixture(scope="session")
def biomed(tmp_path_factory):
    """The tiny biomedical data set, without vectors. Tests only read it."""
    with Clew("biomed", home=tmp_path_factory.mktemp("home")) as clew:
        clew.import_graph(*BIOMED_FILES, vectors=False)
        yield clew


@pytest.fixture
def clew(tmp_path):
    """Runs the installed command in a real process."""

    def run(*arguments, expect=0, **environment):
        done = subprocess.run(
            [Path(sys.executable).with_name("clew"), *map(os.fspath, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | environment,
        )
        assert done.returncode == expect, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
