"""Downloads a SmolLM2 model and writes it as the GGUF file that llama.cpp reads.

Usage: smollm_to_gguf.py REPOSITORY OUTPUT

llama.cpp's own converter would bring in PyTorch, which is far larger than the model.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

Json = dict[str, Any]
Weights = NDArray[np.float32]


def convert(repository: str, output: Path) -> None:
    def download(name: str) -> bytes:
        return Path(hf_hub_download(repository, name)).read_bytes()

    config = json.loads(download("config.json"))
    output.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(output, "llama")
    writer.add_name(repository)
    add_shape(writer, config)
    add_vocabulary(writer, config, json.loads(download("tokenizer.json")))
    writer.add_chat_template(json.loads(download("tokenizer_config.json"))["chat_template"])
    add_weights(writer, config, download("model.safetensors"))

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_shape(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_vocabulary(writer: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    kinds = [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def add_weights(writer: gguf.GGUFWriter, config: Json, data: bytes) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in read_tensors(data):
        if name.endswith("q_proj.weight"):
            weights = interleave(weights, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            weights = interleave(weights, config["num_key_value_heads"])
        new_name = names.get_name(name, try_suffixes=(".weight",))
        if new_name is None:
            sys.exit(f"{name} is no part of a Llama model")
        # llama.cpp takes the norms, which are vectors, only as floats.
        kind = gguf.GGMLQuantizationType.F32 if weights.ndim == 1 else gguf.GGMLQuantizationType.Q8_0
        writer.add_tensor(new_name, gguf.quantize(weights, kind), raw_dtype=kind)


def read_tensors(data: bytes) -> Iterator[tuple[str, Weights]]:
    for name, tensor in sorted(safetensors.deserialize(data), key=lambda entry: entry[0]):
        if tensor["dtype"] != "BF16":
            sys.exit(f"{name} is {tensor['dtype']}, not BF16")
        # NumPy has no bfloat16, which is the upper half of a float32.
        halves = np.frombuffer(tensor["data"], dtype="<u2")
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])


def interleave(weights: Weights, heads: int) -> Weights:
    """Transformers rotates the two halves of a head against each other, and llama.cpp its neighbouring rows."""
    rows, columns = weights.shape
    return weights.reshape(heads, 2, rows // heads // 2, columns).swapaxes(1, 2).reshape(rows, columns)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    convert(sys.argv[1], Path(sys.argv[2]))
