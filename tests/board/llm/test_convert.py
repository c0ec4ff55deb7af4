import json

import gguf
import huggingface_hub as hub
import numpy as np
import pytest

from board.llm.local import convert, weights

WIDTH = 64


@pytest.fixture
def smollm3(tmp_path):
    """The files of a SmolLM3 with one layer, and its weights."""
    folder = tmp_path / "source"
    folder.mkdir()
    config = {
        "model_type": "smollm3",
        "num_hidden_layers": 1,
        "max_position_embeddings": 128,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_attention_heads": 2,
        "rms_norm_eps": 1e-6,
        "vocab_size": 3,
        "bos_token_id": 2,
        "eos_token_id": 2,
    }
    tokenizer = {
        "pre_tokenizer": {"type": "ByteLevel"},
        "model": {"vocab": {"a": 0, "b": 1}, "merges": [["a", "b"]]},
        "added_tokens": [{"id": 2, "content": "<|end|>", "special": True}],
    }
    for name, content in (("config", config), ("tokenizer", tokenizer), ("tokenizer_config", {})):
        (folder / f"{name}.json").write_text(json.dumps(content))
    (folder / "chat_template.jinja").write_text("{{ messages }}")

    shapes = {
        "model.embed_tokens.weight": (3, WIDTH),
        "model.norm.weight": (WIDTH,),
        "model.layers.0.self_attn.v_proj.weight": (WIDTH, WIDTH),
        "model.layers.0.mlp.up_proj.weight": (WIDTH, WIDTH),
    }
    random = np.random.default_rng(1)
    values = {name: random.uniform(-1, 1, shape).astype("<f2") for name, shape in shapes.items()}
    header = {}
    data = b""
    for name, array in values.items():
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": "F16", "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    table = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(table).to_bytes(8, "little") + table + data)
    return folder, values


def test_a_large_model_gets_four_bits_but_for_its_sensitive_weights(smollm3, tmp_path, monkeypatch):
    folder, values = smollm3
    monkeypatch.setattr(convert, "_FOUR_BITS_FROM", 0)

    file = gguf.GGUFReader(weights.find_weights(str(folder), tmp_path / "store", lambda *_, **k: 0))

    fields = ("general.architecture", "tokenizer.ggml.pre", "tokenizer.chat_template")
    assert [file.fields[name].contents() for name in fields] == [
        "smollm3",
        "smaug-bpe",
        "{{ messages }}",
    ]
    assert {tensor.name: tensor.tensor_type.name for tensor in file.tensors} == {
        "token_embd.weight": "Q8_0",
        "output_norm.weight": "F32",
        "blk.0.attn_v.weight": "Q8_0",
        "blk.0.ffn_up.weight": "Q4_0",
    }
    for tensor, original in zip(file.tensors, values.values(), strict=True):
        assert np.abs(gguf.dequantize(tensor.data, tensor.tensor_type) - original).max() < 0.13


@pytest.mark.embedded
def test_only_the_safetensors_that_boardroom_fetched_are_freed(tmp_path, monkeypatch):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    reports = []

    file = weights.find_weights(name, tmp_path / "first", lambda _, **said: reports.append(said))

    assert file.stat().st_size > 10**8
    assert not list(tmp_path.rglob("*.safetensors"))
    assert reports[0]["done"] == 0
    assert reports[0]["total"] > 269 * 10**6

    theirs = hub.hf_hub_download(name, "model.safetensors")
    reports.clear()
    weights.find_weights(name, tmp_path / "second", lambda _, **said: reports.append(said))

    assert [str(found) for found in tmp_path.rglob("*.safetensors")] == [theirs]
    assert reports[0]["total"] < 10**7
