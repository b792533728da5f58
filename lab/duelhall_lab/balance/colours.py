"""The colour scales of the report's heat maps."""

import numpy as np

SCALES = {
    "classic": {0.3: "#8000c0", 0.4: "#e00000", 0.5: "#ffe600", 0.6: "#00b000"},
    # Orange to blue, which stay distinct under any colour blindness.
    "colour-blind": {
        0.3: "#5a2000",
        0.4: "#e66100",
        0.5: "#f7f7f7",
        0.6: "#0f5fb8",
        0.7: "#04204a",
    },
}


def colour(scale: str, ratio: float) -> str:
    """Return the colour of a win ratio, blended between the two nearest stops of the scale."""
    stops = SCALES[scale]
    channels = zip(*(bytes.fromhex(text[1:]) for text in stops.values()), strict=True)
    return "#" + bytes(round(np.interp(ratio, list(stops), channel)) for channel in channels).hex()
