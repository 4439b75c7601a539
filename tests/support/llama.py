"""Writes a Hugging Face model as a GGUF file, and serves it with llama.cpp's `llama-server` on loopback."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def download():
    from huggingface_hub import snapshot_download

    return Path(
        snapshot_download(
            SMALL_MODEL,
            allow_patterns=["config.json", "generation_config.json", "*token*.json", "model.safetensors"],
        )
    )


def write_gguf(folder, path):
    """Write SmolLM2 or SmolLM3 as a GGUF file with 16-bit weights."""
    import gguf
    from safetensors.torch import load_file

    config, settings, tokenizer = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer_config", "tokenizer")
    )
    writer = gguf.GGUFWriter(path, config["model_type"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    added = tokenizer["added_tokens"]
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    kinds = {
        token["content"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for token in added
    }
    pieces = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre({"llama": "smollm", "smollm3": "smaug-bpe"}[config["model_type"]])
    writer.add_token_list(pieces)
    writer.add_token_types([kinds.get(piece, gguf.TokenType.NORMAL) for piece in pieces])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings.get("chat_template") or (folder / "chat_template.jinja").read_text())
    names, size = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]),
        config["hidden_size"] // config["num_attention_heads"],
    )
    for file in sorted(folder.glob("model*.safetensors")):
        for name, weight in load_file(file).items():
            if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbours, and transformers halves
                weight = weight.unflatten(0, (-1, 2, size // 2)).transpose(1, 2).flatten(0, 2)
            writer.add_tensor(
                names.get_name(name, try_suffixes=(".weight",)),
                (weight.half() if weight.dim() > 1 else weight.float()).numpy(),
            )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(model, key):
    """Yield the base URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 4096 --parallel 1 --threads 1 --api-key {key} --log-disable"
    with subprocess.Popen(["llama-server", "--model", model, *options.split()]) as process:
        try:
            for _ in range(600):
                assert process.poll() is None, "llama-server stopped"
                with suppress(OSError):
                    connection = HTTPConnection("127.0.0.1", port)
                    connection.request("GET", "/health")
                    if connection.getresponse().status == 200:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()
