"""Converts a Llama or SmolLM3 model from safetensors to the GGUF file that llama.cpp reads."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from numpy.typing import NDArray

DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")
#: Newer models keep their chat template in a file of its own.
TEMPLATE = "chat_template.jinja"

_PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}
# Four bits halve the time that a large model takes to write, and ruin a small one.
_FOUR_BITS_FROM = 2e9
_SENSITIVE = ("token_embd", "output.", "attn_v")
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class _Weight:
    source: str
    stored_as: Kind
    shape: tuple[int, ...]
    #: The bytes of each row, mapped from the file, which may be larger than the memory.
    rows: NDArray[np.uint8]

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))


def check_convertible(config_file: Path) -> None:
    config = _read_json(config_file)
    if config.get("model_type") not in _PRE_TOKENIZERS or config.get("rope_scaling"):
        raise ValueError("only Llama and SmolLM3 safetensors can be converted; use a GGUF file")


def convert(files: Mapping[str, Path], target: Path, on_progress: Callable[[float], None]) -> None:
    """`files` are the model's, by name. `on_progress` is told the share that is done."""
    if missing := [name for name in DESCRIPTIONS if name not in files]:
        raise ValueError(f"it has no {missing[0]}")
    check_convertible(files["config.json"])
    config = _read_json(files["config.json"])
    config.setdefault("num_key_value_heads", config["num_attention_heads"])
    sources = [files[name] for name in sorted(files) if name.endswith(".safetensors")]
    weights = [weight for source in sources for weight in _weights_in(source)]
    total = sum(weight.size for weight in weights)

    # Renamed only when whole, so that a conversion that was cut short is never taken for a model.
    draft = target.with_suffix(f".{os.getpid()}.part")
    writer = gguf.GGUFWriter(draft, config["model_type"])
    _add_shape(writer, config)
    _add_vocabulary(writer, config, files)
    kinds = [_declare(writer, config, weight, total) for weight in weights]
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        done = 0
        for weight, kind in zip(weights, kinds, strict=True):
            on_progress(done / total)
            writer.write_tensor_data(_converted(weight, kind, config))
            done += weight.size
        writer.close()
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _read_json(file: Path) -> Any:
    return json.loads(file.read_text("utf-8"))


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_theta", 10_000))


def _add_vocabulary(
    writer: gguf.GGUFWriter, config: dict[str, Any], files: Mapping[str, Path]
) -> None:
    tokenizer = _read_json(files["tokenizer.json"])
    if TEMPLATE in files:
        template = files[TEMPLATE].read_text("utf-8")
    else:
        template = _read_json(files["tokenizer_config.json"]).get("chat_template")
    if "ByteLevel" not in json.dumps(tokenizer["pre_tokenizer"]) or not template:
        raise ValueError("it needs a byte-level tokenizer and a chat template; use a GGUF file")
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    tokens |= {added["id"]: added["content"] for added in tokenizer["added_tokens"]}
    special = {added["id"] for added in tokenizer["added_tokens"] if added["special"]}
    numbers = range(config["vocab_size"])
    merges = tokenizer["model"]["merges"]
    end = config["eos_token_id"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list([tokens.get(number, f"[PAD{number}]") for number in numbers])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if n in special else gguf.TokenType.NORMAL for n in numbers]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(end[-1] if isinstance(end, list) else end)
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def _weights_in(file: Path) -> Iterator[_Weight]:
    """The format's own library reads 16-bit brain floats only by loading the whole file."""
    content = np.memmap(file, np.uint8, "r")
    start = 8 + int.from_bytes(content[:8].tobytes(), "little")
    header = json.loads(content[8:start].tobytes())
    header.pop("__metadata__", None)
    for source, stored in header.items():
        if stored["dtype"] not in ("BF16", "F16", "F32"):
            raise ValueError(f"weights of type {stored['dtype']} are not supported")
        first, last = stored["data_offsets"]
        rows = content[start + first : start + last].reshape(*stored["shape"][:-1], -1)
        yield _Weight(source, Kind[stored["dtype"]], tuple(stored["shape"]), np.atleast_2d(rows))


def _declare(writer: gguf.GGUFWriter, config: dict[str, Any], weight: _Weight, total: int) -> Kind:
    """Enter a weight in the file's table, and say how it is to be stored."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    name = names.get_name(weight.source, try_suffixes=(".weight",))
    if name is None:
        raise ValueError(f"the weight {weight.source} is of an unknown kind")
    if len(weight.shape) != 2 or weight.shape[1] % gguf.GGML_QUANT_SIZES[Kind.Q8_0][0]:
        kind = Kind.F32
    elif total < _FOUR_BITS_FROM or any(part in name for part in _SENSITIVE):
        kind = Kind.Q8_0
    else:
        kind = Kind.Q4_0
    block, block_bytes = gguf.GGML_QUANT_SIZES[kind]
    size = weight.size // block * block_bytes
    writer.add_tensor_info(name, weight.shape, np.dtype(np.float32), size, raw_dtype=kind)
    return kind


def _converted(weight: _Weight, kind: Kind, config: dict[str, Any]) -> NDArray[Any]:
    rows = weight.rows
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    if count := heads.get(weight.source.split(".")[-2]):
        # llama.cpp rotates neighbouring rows, where the original pairs the halves of a head.
        rows = rows.reshape(count, 2, -1, rows.shape[-1]).swapaxes(1, 2).reshape(rows.shape)
    parts = (rows[first : first + _ROWS_AT_ONCE] for first in range(0, len(rows), _ROWS_AT_ONCE))
    floats = (gguf.dequantize(np.asarray(part), weight.stored_as) for part in parts)
    return np.concatenate([gguf.quantize(part, kind) for part in floats])
