"""A JSON Schema as places. Titles and the names of definitions promise nothing, and are dropped."""

from tests.promises.surface.terms import STEP, terms

_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_EXACT = ("pattern", "format", "multipleOf", "uniqueItems")


def taken(place, schema, root, required=False):
    """What a program may send. `root` is the document that `$ref` points into."""
    ways = _ways(schema, root)
    own = terms(takes=_types(ways), required=required, only=_values(ways))
    if schema.get("default") is not None:
        own["default"] = schema["default"]
    if any(way.get("additionalProperties") is False for way in ways):
        own["closed"] = True
    for names, loosest in [(_FLOORS, min), (_CEILINGS, max), (_EXACT, min)]:
        for name in names:
            kinds = {way.get("type") for way in ways if name in way}
            limits = [way.get(name) for way in ways if way.get("type") in kinds]
            if limits and None not in limits:
                own[name] = _plain(loosest(limits))
    found = {place: own}
    for name, part, is_needed in _parts(ways):
        found |= taken(place + STEP + name, part, root, is_needed)
    return found


def given(place, schema, root, always=False):
    """What a program may count on."""
    ways = _ways(schema, root)
    form = next((way["format"] for way in ways if "format" in way), None)
    found = {place: terms(gives=_types(ways), always=always, has=_values(ways), **{"is": form})}
    for name, part, is_sure in _parts(ways):
        if part or name not in ("[]", "{}"):
            found |= given(place + STEP + name, part, root, is_sure)
    return found


def _ways(schema, root):
    """The alternatives of a union, or the one schema."""
    if "$ref" in schema:
        target = root
        for name in schema["$ref"].split("/")[1:]:
            target = target[name]
        return _ways(target, root)
    if parts := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        beside = {name: value for name, value in schema.items() if not name.endswith("Of")}
        return [beside | way for part in parts for way in _ways(part, root)]
    if isinstance(schema.get("type"), list):
        return [schema | {"type": kind} for kind in schema["type"]]
    return [schema]


def _types(ways):
    return sorted({way.get("type", "any") for way in ways})


def _values(ways):
    lists = [
        [way["const"]] if "const" in way else way.get("enum")
        for way in ways
        if way.get("type") != "null"
    ]
    return (
        sorted({v for values in lists for v in values}, key=str) if lists and all(lists) else None
    )


def _parts(ways):
    """Each field, `[]` for a list's items and `{}` for a map's values; and whether it is needed."""
    parts = {}
    objects = [way for way in ways if way.get("type") == "object"]
    for way in ways:
        own = dict(way.get("properties", {}))
        own |= {f"[{at}]": item for at, item in enumerate(way.get("prefixItems", []))}
        if way.get("type") == "array" and not own:
            own["[]"] = way.get("items", {})
        if way.get("type") == "object" and "properties" not in way:
            patterned = list(way.get("patternProperties", {}).values())
            values = patterned[0] if patterned else way.get("additionalProperties")
            own["{}"] = values if isinstance(values, dict) else {}
            own["{keys}"] = {"type": "string", **way.get("propertyNames", {})}
        for name, part in own.items():
            parts.setdefault(name, []).append(part)
    for name, kinds in parts.items():
        is_needed = bool(objects) and all(name in way.get("required", []) for way in objects)
        yield name, {"anyOf": kinds} if kinds[1:] else kinds[0], is_needed


def _plain(limit):
    return int(limit) if isinstance(limit, float) and limit.is_integer() else limit
