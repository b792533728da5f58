"""Decides which changes to the public surface could break a program.

A surface maps each place, such as `POST /accounts > body > name`, to its terms: the promises made
there, such as the types that it takes or its maximum.
"""

import json

SEPARATOR = " > "

# For each type, the next wider type that accepts its values.
_WIDER = {
    "integer": "number",
    "int": "float",
    "list": "Sequence",
    "Sequence": "Collection",
    "Collection": "Iterable",
    "dict": "Mapping",
}


def _is_among(kind, kinds):
    name, bracket, rest = kind.partition("[")
    if kind in kinds or "any" in kinds:
        return True
    return name in _WIDER and _is_among(_WIDER[name] + bracket + rest, kinds)


def _takes_all(old, new):
    return not old or not new or all(_is_among(kind, new) for kind in old)


def _gives_no_other(old, new):
    return not old or (new and all(_is_among(kind, old) for kind in new))


def _only_grows(old, new):
    return all(each in (new or []) for each in old or [])


def _is_unchanged(old, new):
    return old is None or old == new


def _may_loosen(is_as_loose):
    return lambda old, new: new is None or (old is not None and is_as_loose(old, new))


_FLOOR, _CEILING = (
    _may_loosen(lambda old, new: new <= old),
    _may_loosen(lambda old, new: new >= old),
)
_LIFTS_OR_STAYS = _may_loosen(lambda old, new: old == new)

# Whether a term may go from one value to another. None is its absence.
MAY_CHANGE = {
    "takes": _takes_all,
    "gives": _gives_no_other,
    "has": _only_grows,
    "only": _may_loosen(_only_grows),
    **dict.fromkeys(["is", "default", "position", "named", "always"], _is_unchanged),
    **dict.fromkeys(["required", "closed", "pattern", "format", "multipleOf"], _LIFTS_OR_STAYS),
    **dict.fromkeys(["minimum", "exclusiveMinimum", "minLength", "minItems"], _FLOOR),
    **dict.fromkeys(["maximum", "exclusiveMaximum", "maxLength", "maxItems"], _CEILING),
    "minProperties": _FLOOR,
    "maxProperties": _CEILING,
    "uniqueItems": _LIFTS_OR_STAYS,
    # Users override this method, so one more parameter breaks them even if it is optional.
    "overridden": _is_unchanged,
}

_TYPES_UNDER = {
    "Length": {"string"},
    "Items": {"array"},
    "Properties": {"object"},
    "imum": {"integer", "number"},
}


def _limits_a_new_type(term, old):
    """Whether a limit applies only to a type that was not taken before, and so breaks nothing."""
    return any(
        term.endswith(ending) and not {"any", *kinds} & set(old.get("takes", ["any"]))
        for ending, kinds in _TYPES_UNDER.items()
    )


def find_breaks(promised, today):
    """Return a line for each promise that `today` does not keep."""
    found = []
    for place, old in promised.items():
        parent = place.rpartition(SEPARATOR)[0]
        if place not in today:
            if parent in today or parent not in promised:
                found.append(f"{place}: it is gone")
            continue
        for term in sorted(old.keys() | today[place].keys()):
            was, now = old.get(term), today[place].get(term)
            if not MAY_CHANGE[term](was, now) and not _limits_a_new_type(term, old):
                found.append(f"{place}: `{term}` was {_shown(was)}, and is {_shown(now)}")
    for place in today.keys() - promised.keys():
        if today[place].get("required") and place.rpartition(SEPARATOR)[0] in promised:
            found.append(f"{place}: it is new, and required")
    return sorted(found)


def _shown(value):
    return "absent" if value is None else json.dumps(value)


def terms(**given):
    """Return the terms that apply, which are those that are neither None nor False."""
    return {
        name: value for name, value in given.items() if value is not None and value is not False
    }
