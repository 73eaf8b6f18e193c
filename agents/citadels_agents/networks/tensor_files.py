"""Safetensors files with a JSON header and a checksum: the container of models and of training checkpoints."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from citadels_env.common.files import readable_version, write_atomic


class TensorFileError(ValueError):
    """A model or checkpoint is missing, damaged, too new, or does not fit its use."""


@dataclass(frozen=True)
class TensorFormat:
    """One kind of file, such as "model", and the newest version of it that this release knows."""

    kind: str
    version: int

    def write(self, path: Path, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        """Replace the file in one step, so that a kill or a power cut leaves either the old file or the new one."""
        text = json.dumps({"kind": self.kind, "version": self.version, **header})
        contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
        content = safetensors.numpy.save(contiguous, {"citadels": text, "sha256": _checksum(text, contiguous)})
        write_atomic(path, content)

    def read(self, path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The header and the arrays, after checking the file's kind, version and checksum."""
        if not path.is_file():
            raise TensorFileError(f"there is no {self.kind} file at {path}")
        try:
            with safetensors.safe_open(path, framework="numpy") as file:
                metadata = file.metadata() or {}
                if "citadels" not in metadata:
                    raise TensorFileError(f"{path} is a safetensors file, but not a Citadels {self.kind}")
                header = json.loads(metadata["citadels"])
                self._check(path, header)
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
        except OSError as error:
            raise TensorFileError(f"cannot read {path}: {error}") from error
        except (safetensors.SafetensorError, json.JSONDecodeError, TypeError) as error:
            raise TensorFileError(f"{path} is damaged, or is not a safetensors file: {error}") from error
        if metadata.get("sha256") != _checksum(metadata["citadels"], arrays):
            raise TensorFileError(f"{path} is damaged: its contents do not match its checksum")
        return header, arrays

    def _check(self, path: Path, header: Any) -> None:
        if not isinstance(header, dict):
            raise TensorFileError(f"{path} is damaged: its header cannot be read")
        if header.get("kind") != self.kind:
            raise TensorFileError(f"{path} holds a {header.get('kind')!r}, not a {self.kind!r}")
        try:
            readable_version(header.get("version", 1), self.version)
        except ValueError as error:
            raise TensorFileError(f"{path}: {error}") from None


def _checksum(header: str, arrays: Mapping[str, np.ndarray]) -> str:
    digest = hashlib.sha256(header.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.name} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
