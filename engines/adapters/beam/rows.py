"""Decodes rows with Beam's RowCoder, and gives their values as splitcheck's canonical text."""

import json
import re
import uuid
from collections.abc import Iterator
from typing import Any

from apache_beam.coders import RowCoder
from apache_beam.portability.api import schema_pb2

Type = dict[str, Any]

LOGICAL_TYPES = {
    "DATETIME": ("beam:logical_type:millis_instant:v1", "INT64"),
    "DECIMAL": ("beam:logical_type:decimal:v1", "BYTES"),
}


def decoded_rows(token: bytes) -> Iterator[bytes]:
    file = json.loads(token)
    fields = json.loads(bytes.fromhex(file["metadata"]["beam.schema"]))
    coder = RowCoder(beam_schema(fields))
    for row in file["values"]:
        # A BytesWritable starts with its length.
        value = plain(coder.decode(bytes.fromhex(row)[4:]), {"type": "ROW", "fields": fields})
        yield json.dumps(value, sort_keys=True, ensure_ascii=False, separators=(",", ":")).encode()


def beam_schema(fields: list[Type]) -> Any:
    named = [{"name": field["name"], "type": beam_type(field)} for field in fields]
    return schema_pb2.Schema(id=str(uuid.uuid4()), fields=named)


def beam_type(of: Type) -> Type:
    kind = of["type"]
    made: Type = {"nullable": of.get("nullable", False)}
    if kind == "ROW":
        made["row_type"] = {"schema": beam_schema(of["fields"])}
    elif kind == "ARRAY":
        made["array_type"] = {"element_type": beam_type(of["element"])}
    elif kind == "MAP":
        made["map_type"] = {f"{side}_type": beam_type(of[side]) for side in ("key", "value")}
    elif kind in LOGICAL_TYPES:
        urn, stored = LOGICAL_TYPES[kind]
        made["logical_type"] = {"urn": urn, "representation": {"atomic_type": stored}}
    else:
        made["atomic_type"] = kind
    return made


def plain(value: Any, of: Type) -> Any:
    kind = of["type"]
    if value is None:
        return None
    if kind == "ROW":
        return {f["name"]: plain(item, f) for f, item in zip(of["fields"], value)}
    if kind == "ARRAY":
        return [plain(item, of["element"]) for item in value]
    if kind == "MAP":
        return [[plain(k, of["key"]), plain(v, of["value"])] for k, v in value.items()]
    if kind in ("FLOAT", "DOUBLE"):
        text = repr(value).replace("inf", "Infinity").replace("nan", "NaN")
        return re.sub(r"e\+?(-?)0*", r"e\1", text)
    if kind == "BYTES":
        return value.hex()
    if kind == "DATETIME":
        return value.micros // 1000
    if kind == "DECIMAL":
        return format(value, "f")
    return value
