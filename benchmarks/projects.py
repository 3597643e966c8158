"""Indexes a set whose passages other projects have embedded already."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.datasets import Dataset
from clew import Clew
from clew.store.home import Home
from clew.store.protocol import Store


def index_with_vectors_of(donors: Iterable[Dataset], dataset: Dataset, home: Path) -> None:
    """Embed only the texts that no donor has, and leave communities out."""
    with Clew(dataset.project, home=home) as project:
        project.index(dataset.source, vectors=False, communities=False)
    with closing(Home(home).open(dataset.project)) as store:
        for donor in donors:
            with Clew(donor.project, home=home) as project:
                project.index(donor.source)
            with closing(Home(home).open(donor.project)) as theirs:
                _borrow_vectors(store, theirs)
    with Clew(dataset.project, home=home) as project:
        project.index(dataset.source, communities=False)


def _borrow_vectors(store: Store, donor: Store) -> None:
    model, vectors = donor.model(), donor.vectors()
    if store.model() is None:
        store.set_model(model, keep_vectors=False)
    wanted = vectors.keys() & {*store.unembedded("chunk"), *store.unembedded("entity")}
    store.add_vectors(model, {key: np.frombuffer(vectors[key], "<f2") for key in wanted})
