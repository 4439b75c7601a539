import pytest

from mdag import ModelError
from mdag_plugins.llm import hub

FILES = ["README.md", "m-Q4_K_M.gguf", "m-Q8_0.gguf"]


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """The files and revisions that were fetched from a hub, which lays them out as the real one does."""
    fetched = []

    def download(repository, file, revision):
        fetched.append((file, revision))
        folder = tmp_path / f"models--{repository.replace('/', '--')}"
        path = folder / "snapshots" / (revision or "0" * 40) / file
        path.parent.mkdir(parents=True)
        path.write_bytes(b"GGUF")
        (folder / "refs").mkdir()
        (folder / "refs" / "main").write_text(path.parent.name)
        return str(path)

    monkeypatch.setattr(hub, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub.hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub.hub, "is_offline_mode", lambda: False)
    monkeypatch.setattr(hub.hub, "hf_hub_download", download)
    monkeypatch.setattr(hub.hub, "list_repo_files", lambda repository: FILES)
    return fetched


def test_the_default_is_named_and_downloaded_once_at_its_revision(downloads, capsys):
    assert hub.find_gguf(None) == hub.find_gguf(None)
    assert downloads == [("SmolLM3-Q4_K_M.gguf", hub.DEFAULT_REVISION)]
    assert capsys.readouterr().err.count("SmolLM3-Q4_K_M.gguf (1.9 GB, Apache-2.0)") == 1


@pytest.mark.parametrize(
    ("name", "file"), [("a/m-GGUF", FILES[1]), ("a/m-GGUF:q8_0", FILES[2]), ("a/m/m-Q8_0.gguf", FILES[2])]
)
def test_a_hub_name_is_found_again_without_the_network(downloads, monkeypatch, name, file):
    assert hub.is_gguf(name) and hub.find_gguf(name).name == file
    monkeypatch.setattr(hub.hub, "list_repo_files", None)
    assert hub.find_gguf(name).name == file and len(downloads) == 1


@pytest.mark.parametrize(
    ("name", "message"),
    [("models/lost.gguf", "there is no file models/lost.gguf"), ("a/m-GGUF:Q2_K", "It has: m-Q4_K_M.gguf")],
)
def test_a_wrong_name_is_explained(downloads, name, message):
    with pytest.raises(ModelError, match=message):
        hub.find_gguf(name)


def test_a_failed_download_names_its_cause(downloads, monkeypatch):
    def full(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr(hub.hub, "hf_hub_download", full)
    with pytest.raises(ModelError, match=r"can't download .*No space left"):
        hub.find_gguf(None)


def test_other_names_go_to_transformers(tmp_path):
    assert not hub.is_gguf("HuggingFaceTB/SmolLM2-135M-Instruct") and not hub.is_gguf(str(tmp_path))
