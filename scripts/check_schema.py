"""Usage: check_schema.py FOLDER...

Checks each run.json, table.json and gpus.json under the folders against schema/.
"""

import json
import sys
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

SCHEMAS = Path(__file__).resolve().parent.parent / "schema"


def closed(node: dict[str, Any]) -> dict[str, Any]:
    """Readers ignore unknown keys, but what we publish has none that the schema leaves out."""
    if node.get("type") == "object":
        node.setdefault("additionalProperties", False)
    return node


def validator(kind: str) -> Draft202012Validator:
    schema = json.loads((SCHEMAS / f"{kind}.schema.json").read_bytes(), object_hook=closed)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def faults(file: Path) -> list[str]:
    document = json.loads(file.read_bytes())
    parts = document["gpus"].values() if file.name == "gpus.json" else [document]
    check = validator("run" if file.name == "run.json" else "table")
    return [f"{file}: {error.json_path}: {error.message[:200]}" for part in parts for error in check.iter_errors(part)]


def main(folders: list[str]) -> int:
    found: list[str] = []
    checked = 0
    for folder in folders:
        files = [file for name in ("run.json", "table.json", "gpus.json") for file in sorted(Path(folder).rglob(name))]
        if not files:
            found.append(f"{folder}: holds no run and no table")
        found += [fault for file in files for fault in faults(file)]
        checked += len(files)
    print(*found, f"{checked} files checked, {len(found)} faults", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
