"""Describes a JSON Schema as places. Titles and the names of definitions are not promised."""

from tests.promises.surface.terms import SEPARATOR, terms

_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_EXACT = ("pattern", "format", "multipleOf", "uniqueItems")


def describe_input(place, schema, root, required=False):
    """Describe what a program may send. `root` is the document that `$ref` points into."""
    options = _alternatives(schema, root)
    own = terms(takes=_types(options), required=required, only=_values(options))
    if schema.get("default") is not None:
        own["default"] = schema["default"]
    if any(option.get("additionalProperties") is False for option in options):
        own["closed"] = True
    for names, loosest in [(_FLOORS, min), (_CEILINGS, max), (_EXACT, min)]:
        for name in names:
            kinds = {option.get("type") for option in options if name in option}
            limits = [option.get(name) for option in options if option.get("type") in kinds]
            if limits and None not in limits:
                own[name] = _whole_as_int(loosest(limits))
    found = {place: own}
    for name, part, is_needed in _children(options):
        found |= describe_input(place + SEPARATOR + name, part, root, is_needed)
    return found


def describe_output(place, schema, root, always=False):
    """Describe what a program may count on receiving."""
    options = _alternatives(schema, root)
    form = next((option["format"] for option in options if "format" in option), None)
    found = {
        place: terms(gives=_types(options), always=always, has=_values(options), **{"is": form})
    }
    for name, part, is_sure in _children(options):
        if part or name not in ("[]", "{}"):
            found |= describe_output(place + SEPARATOR + name, part, root, is_sure)
    return found


def _alternatives(schema, root):
    """Return the members of a union, or else the schema alone."""
    if "$ref" in schema:
        target = root
        for name in schema["$ref"].split("/")[1:]:
            target = target[name]
        return _alternatives(target, root)
    if parts := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        beside = {name: value for name, value in schema.items() if not name.endswith("Of")}
        return [beside | option for part in parts for option in _alternatives(part, root)]
    if isinstance(schema.get("type"), list):
        return [schema | {"type": kind} for kind in schema["type"]]
    return [schema]


def _types(options):
    return sorted({option.get("type", "any") for option in options})


def _values(options):
    """Return the allowed values, or None if they are not listed."""
    lists = [
        [option["const"]] if "const" in option else option.get("enum")
        for option in options
        if option.get("type") != "null"
    ]
    return (
        sorted({v for values in lists for v in values}, key=str) if lists and all(lists) else None
    )


def _children(options):
    """Yield the name and the schema of each field, and whether it is required.

    A list's items are named `[]`, and a map's values `{}`.
    """
    parts = {}
    objects = [option for option in options if option.get("type") == "object"]
    for option in options:
        own = dict(option.get("properties", {}))
        own |= {f"[{at}]": item for at, item in enumerate(option.get("prefixItems", []))}
        if option.get("type") == "array" and not own:
            own["[]"] = option.get("items", {})
        if option.get("type") == "object" and "properties" not in option:
            patterned = list(option.get("patternProperties", {}).values())
            values = patterned[0] if patterned else option.get("additionalProperties")
            own["{}"] = values if isinstance(values, dict) else {}
            own["{keys}"] = {"type": "string", **option.get("propertyNames", {})}
        for name, part in own.items():
            parts.setdefault(name, []).append(part)
    for name, kinds in parts.items():
        is_needed = bool(objects) and all(name in option.get("required", []) for option in objects)
        yield name, {"anyOf": kinds} if kinds[1:] else kinds[0], is_needed


def _whole_as_int(limit):
    return int(limit) if isinstance(limit, float) and limit.is_integer() else limit
