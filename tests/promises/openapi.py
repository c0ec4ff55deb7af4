"""Finds what a new OpenAPI document would break for a client written against an old one.

A reply may gain fields and enum values, and a request may gain optional fields.
"""

from dataclasses import dataclass

FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


def breaks(old, new):
    sent, received = _Comparison(old, new, is_request=True), _Comparison(old, new, is_request=False)
    found = []
    for name, scheme in old["components"].get("securitySchemes", {}).items():
        if new["components"].get("securitySchemes", {}).get(name) != scheme:
            found.append(f"The {name} scheme has changed")
    for path, operations in old["paths"].items():
        for method, was in operations.items():
            place, now = f"{method.upper()} {path}", new["paths"].get(path, {}).get(method)
            if now is None:
                found.append(f"{place} is gone")
                continue
            if was["operationId"] != now["operationId"]:
                found.append(f"{place} has a new operationId")
            found += sent.compare(_request(was), _request(now), place)
            found += received.compare(_replies(was), _replies(now), f"{place} reply")
    return found


def _object(properties, required=()):
    return {"type": "object", "properties": properties, "required": list(required)}


def _by_media_type(body):
    return _object({kind: each.get("schema", {}) for kind, each in body.get("content", {}).items()})


def _request(operation):
    """The parameters and the body as one schema."""
    parts = {f"{each['in']}:{each['name']}": each for each in operation.get("parameters", [])}
    if body := operation.get("requestBody"):
        parts["body"] = body | {"schema": _by_media_type(body)}
    required = [name for name, each in parts.items() if each.get("required")]
    return _object({name: each["schema"] for name, each in parts.items()}, required)


def _replies(operation):
    return _object(
        {status: _by_media_type(each) for status, each in operation["responses"].items()}
    )


def _alternatives(schema, document):
    if "$ref" in schema:
        named = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        return _alternatives(named, document)
    options = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
    if options:
        return [each for option in options for each in _alternatives(option, document)]
    return [schema | ({"enum": [schema["const"]]} if "const" in schema else {})]


@dataclass
class _Comparison:
    old: dict
    new: dict
    is_request: bool

    def compare(self, was, now, place, seen=()):
        """Whatever the sender may send, the receiver must still take."""
        if (pair := (id(was), id(now))) in seen:
            return []
        if self.is_request and was.get("default") not in (None, now.get("default")):
            return [f"{place} has a new default"]
        olds, news = _alternatives(was, self.old), _alternatives(now, self.new)
        if self.is_request:
            groups = [[(old, new) for new in news] for old in olds]
        else:
            groups = [[(old, new) for old in olds] for new in news]
        closest = (
            min((list(self._faults(*each, place, (*seen, pair))) for each in group), key=len)
            for group in groups
        )
        return [fault for faults in closest for fault in faults]

    def _faults(self, was, now, place, seen):
        sender, receiver = (was, now) if self.is_request else (now, was)
        taken = {"number": ("number", "integer")}.get(receiver.get("type"), [receiver.get("type")])
        if "type" in receiver and sender.get("type") not in taken:
            yield f"{place} has a new type"
            return
        for word in ("format", "pattern"):
            if word in receiver and receiver[word] != sender.get(word):
                yield f"{place} has a new {word}"
        if "enum" in now and any(value not in now["enum"] for value in was.get("enum", ())):
            yield f"{place} has fewer values"
        if self.is_request:
            yield from self._tightened(was, now, place)
        for name in set(receiver.get("required", ())) - set(sender.get("required", ())):
            yield f"{place} {name} is {'now' if self.is_request else 'no longer'} required"
        for name, schema in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from self.compare(schema, now["properties"][name], f"{place} {name}", seen)
            else:
                yield f"{place} {name} is gone"
        for word in ("items", "additionalProperties"):
            inner = [
                each if isinstance(each, dict) else {} for each in (was.get(word), now.get(word))
            ]
            if any(inner):
                yield from self.compare(*inner, f"{place} []", seen)

    def _tightened(self, was, now, place):
        if "enum" in now and "enum" not in was:
            yield f"{place} takes fewer values"
        if (
            now.get("additionalProperties") is False
            and was.get("additionalProperties") is not False
        ):
            yield f"{place} no longer takes other fields"
        for word in (*FLOORS, *CEILINGS):
            sign = 1 if word in FLOORS else -1
            if word in now and (word not in was or sign * now[word] > sign * was[word]):
                yield f"{place} has a tighter {word}"
