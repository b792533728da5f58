"""The sampled states, or determinizations, that a search uses in place of the hidden true one."""

from collections.abc import Iterator

from duelhall_games import State

# More would cost memory and tell little, so past this number the samples repeat.
_MAX_SAMPLES = 4096


class SampledStates:
    """An endless sequence of sampled states, drawn on demand and cached.

    Rival moves can thus be tried on the same samples, which shows their difference sooner.
    """

    def __init__(self, samples: Iterator[State], probes: int = 4) -> None:
        """Draw `probes` samples at once, to learn whether anything is hidden."""
        self._samples = samples
        self._states = [next(samples) for _ in range(probes)]
        first, *others = self._states
        position = first.position()
        self.is_certain = all(other is first or other.position() == position for other in others)
        """Whether nothing is hidden, as far as the first few samples show."""

    def __getitem__(self, number: int) -> State:
        number = 0 if self.is_certain else number % _MAX_SAMPLES
        while number >= len(self._states):
            self._states.append(next(self._samples))
        return self._states[number]
