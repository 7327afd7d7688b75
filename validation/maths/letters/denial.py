"""Whether a negation that reaches a mention can only be about it.

A denial is sure when the words between them make a plain list. Anything else is left to a person.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

LOOSE_WORDS = 3  # Unknown words that may stand between "no" and a mention: "no frank retention".


@dataclass(frozen=True)
class Denials:
    words: Sequence[str]
    covered: Mapping[str, set[int]]  # The places of the words of each kind of cue.
    mentioned: set[int]
    breaks: set[int]  # The places after a colon or a dash.
    brackets: Sequence[int | None]

    def is_sure(self, cue: int, own: tuple[int, ...], reach: Sequence[int]) -> bool:
        """`cue` is the place of the negation's last word, or -1 for one on an earlier line."""
        if cue > own[-1]:
            return self._is_sure_back(cue, own)
        return cue > own[0] or self._is_sure_ahead(cue, own, reach)

    def _is_sure_back(self, cue: int, own: tuple[int, ...]) -> bool:
        """As in "Fever is absent", but not "Leg weakness reflexes absent"."""
        between = [
            at
            for at in range(own[-1] + 1, cue)
            if at not in self.covered["negation after"]
            and self.brackets[at] in (self.brackets[own[-1]], self.brackets[cue])
        ]
        joints = [at for at in between if self._is_joint(at)]
        answers = not self.breaks.isdisjoint(range(own[-1] + 1, cue + 1))
        in_aside = self.brackets[own[-1]] != self.brackets[cue]
        if joints and not (answers or in_aside or between[-1] in self.covered["verb"]):
            return len(joints) > 1 or (self.words[joints[0]] != "," and not self._unknown(between))
        return not self._unknown(between[: between.index(joints[0])] if joints else between)

    def _is_sure_ahead(self, cue: int, own: tuple[int, ...], reach: Sequence[int]) -> bool:
        joints = [at for at in reach if self._is_joint(at) and not own[0] < at < own[-1]]
        opening = max((at for at in joints if at < own[0]), default=cue)
        closing = min((at for at in joints if at > own[-1]), default=reach[-1] + 1)
        path, item = range(cue + 1, own[0]), range(opening + 1, own[0])
        strict = cue in self.covered["verb negation"]
        if self._has("unlinking word", item) or len(self._unknown(item)) > LOOSE_WORDS:
            return False
        if (
            cue in self.covered["sign"]
            and cue not in self.breaks
            and self._unknown(range(cue)[-1:])
        ):
            return False  # It may be the result of what came before: "Urine dip negative fever".
        if opening == cue >= 0:  # The first item, or a list with no commas.
            said = {*self._unknown(item), *self.mentioned, *self.breaks}
            starts = (at for at in item if at in said)
            later = range(next(starts, own[0]), own[0] + 1)
            return not (
                (strict and self._unknown(item))
                or (len(later) > 1 and self._has("fresh word", later))
            )
        listed = [at for at in joints if at in self.covered["list word"]]
        if opening in listed:
            return True
        if any(at > own[-1] for at in listed):  # "No fever, new weakness or numbness".
            return not self._has("unlinking word", path) or not self._has("fresh word", item)
        after = [at for at in range(own[-1] + 1, closing) if self.brackets[at] is None]
        after = after[: next((n for n, at in enumerate(after) if at in self.breaks), None)]
        if self._has("fresh word", [*item, own[0], *after]) or len(self._unknown(after)) > 1:
            return False
        if cue < 0:
            return True
        if listed or self._has("unlinking word", path) or (strict and self._unknown(path)):
            return False  # "No fever or chills, night pain", and "Not on tablets, night pain".
        # "No trauma, night pain" reads either way, unless a verb or a colon announces a list.
        announced = cue in self.covered["reporting word"] or not self.breaks.isdisjoint(
            range(cue + 1, joints[0])
        )
        # A writer who repeats "no" has left it off on purpose: "No fever, night pain, no trauma".
        repeated = joints[1:] == [reach[-1]] and reach[-1] + 1 in self.covered["negation before"]
        return not repeated and (announced or len(joints) > 1)

    def _is_joint(self, at: int) -> bool:
        return at not in self.mentioned and (
            self.words[at] == ","
            or at in self.covered["list word"]
            or at in self.covered["joining word"]
        )

    def _has(self, kind: str, places: Sequence[int]) -> bool:
        return any(
            at in self.covered[kind] and at not in self.covered["linking words"] for at in places
        )

    def _unknown(self, places: Sequence[int]) -> list[int]:
        known = (
            self.mentioned,
            self.covered["linking words"],
            self.covered["filler"],
            self.covered["verb"],
        )
        return [
            at
            for at in places
            if self.words[at].isalnum()
            and not self._is_joint(at)
            and not any(at in group for group in known)
        ]
