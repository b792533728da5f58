"""The heat maps' colours, blended between stops."""

import numpy as np

SCALES = {
    "classic": {0.3: "#8000c0", 0.4: "#e00000", 0.5: "#ffe600", 0.6: "#00b000"},
    # Orange to blue, which stay apart with any colour blindness.
    "colour-blind": {
        0.3: "#5a2000",
        0.4: "#e66100",
        0.5: "#f7f7f7",
        0.6: "#0f5fb8",
        0.7: "#04204a",
    },
}


def colour(scale: str, ratio: float) -> str:
    stops = SCALES[scale]
    channels = zip(*(bytes.fromhex(text[1:]) for text in stops.values()), strict=True)
    return "#" + bytes(round(np.interp(ratio, list(stops), own)) for own in channels).hex()
