"""Converts a Llama-type model from safetensors to the GGUF file that llama.cpp reads."""

import json
import os
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors
from numpy.typing import NDArray

Q8_0 = gguf.GGMLQuantizationType.Q8_0


def check_convertible(config: dict[str, Any]) -> None:
    if config.get("model_type") != "llama" or config.get("rope_scaling"):
        raise ValueError("only plain Llama-type safetensors can be converted; use a GGUF file")


def convert(folder: Path, target: Path) -> None:
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_text("utf-8"))
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    check_convertible(config)
    config.setdefault("num_key_value_heads", config["num_attention_heads"])
    # Renamed only when whole, so that a conversion that was cut short is never taken for a model.
    draft = target.with_suffix(f".{os.getpid()}.part")
    writer = gguf.GGUFWriter(draft, "llama")
    _add_shape(writer, config)
    _add_vocabulary(writer, config, tokenizer, chat)
    for file in sorted(folder.glob("*.safetensors")):
        _add_weights(writer, config, file)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.replace(target)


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
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], chat: dict[str, Any]
) -> None:
    if "ByteLevel" not in json.dumps(tokenizer["pre_tokenizer"]) or not chat.get("chat_template"):
        raise ValueError("it needs a byte-level tokenizer and a chat template; use a GGUF file")
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    tokens |= {added["id"]: added["content"] for added in tokenizer["added_tokens"]}
    special = {added["id"] for added in tokenizer["added_tokens"] if added["special"]}
    numbers = range(config["vocab_size"])
    merges = tokenizer["model"]["merges"]
    end = config["eos_token_id"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens.get(number, f"[PAD{number}]") for number in numbers])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if n in special else gguf.TokenType.NORMAL for n in numbers]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(end[-1] if isinstance(end, list) else end)
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])


def _add_weights(writer: gguf.GGUFWriter, config: dict[str, Any], file: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for source, stored in safetensors.deserialize(file.read_bytes()):  # type: ignore[no-untyped-call]
        name = names.get_name(source, try_suffixes=(".weight",))
        if name is None:
            raise ValueError(f"the weight {source} is of an unknown kind")
        weights = _floats(stored)
        if count := heads.get(source.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, where the original pairs the halves of a head.
            halves = weights.reshape(count, 2, -1, weights.shape[-1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        if weights.ndim == 2 and weights.shape[1] % gguf.GGML_QUANT_SIZES[Q8_0][0] == 0:
            writer.add_tensor(name, gguf.quantize(weights, Q8_0), raw_dtype=Q8_0)
        else:
            writer.add_tensor(name, weights)


def _floats(stored: dict[str, Any]) -> NDArray[np.float32]:
    if stored["dtype"] not in ("BF16", "F16", "F32"):
        raise ValueError(f"weights of type {stored['dtype']} are not supported")
    data = np.frombuffer(stored["data"], np.uint8)
    values = gguf.dequantize(data, gguf.GGMLQuantizationType[stored["dtype"]])
    return values.reshape(stored["shape"])
