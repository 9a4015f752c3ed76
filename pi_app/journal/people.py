"""Tracks who is who. A person's identity stays the same when they are renamed.

An identity is the name under which a person first played. If somebody else had that name before, it
ends in `#2`, `#3` and so on. No name can contain a `#`. Identities are compared folded.
"""

from itertools import chain, count

from pi_app.spelling import fold


class People:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        """By folded identity, the name that a person has been given."""
        self.merged: dict[str, tuple[str, str]] = {}
        """By folded identity: that identity as spelled, and the one that it is counted as."""
        self._spellings: dict[str, tuple[str, str]] = {}
        """By folded identity: that identity as spelled, and how a voice is to spell the name."""

    @property
    def spellings(self) -> dict[str, str]:
        """By folded present name, the spellings for speech that people have been given."""
        own = (pair for key, pair in self._spellings.items() if key not in self.merged)
        return {fold(self.name(identity)): spelling for identity, spelling in own if spelling}

    @property
    def changed(self) -> set[str]:
        """The folded identities of all who have been renamed or merged."""
        return {*self._names, *self.merged}

    def rename(self, identity: str, name: str) -> None:
        self._names.pop(fold(identity), None)  # of two who were given one name, the later has it
        self._names[fold(identity)] = name
        self._spellings.pop(fold(identity), None)  # it was the old name's

    def spell(self, identity: str, spelling: str) -> None:
        self._spellings[fold(identity)] = identity, spelling

    def merge(self, identity: str, into: str) -> None:
        """Count one person as another, or with `into` empty, as themselves again."""
        self.merged.pop(fold(identity), None)
        if into and fold(self.person(into)) != fold(identity):
            self.merged[fold(identity)] = identity, into

    def person(self, identity: str) -> str:
        """Return the identity that this one is counted as."""
        while merge := self.merged.get(fold(identity)):
            identity = merge[1]
        return identity

    def name(self, identity: str) -> str:
        return self.own_name(self.person(identity))

    def own_name(self, identity: str) -> str:
        """Return the name that a person has when they are not merged."""
        return self._names.get(fold(identity), identity.partition("#")[0])

    def identity_of(self, name: str) -> str:
        """Return the identity of whoever has this name now, or else one for a newcomer."""
        for identity, given in reversed(self._names.items()):
            if fold(given) == fold(name) and identity not in self.merged:
                return identity
        identities = chain([name], (f"{name}#{number}" for number in count(2)))
        return next(identity for identity in identities if fold(identity) not in self.changed)
