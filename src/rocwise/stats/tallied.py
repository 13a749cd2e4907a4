"""What the curve's verbs take, so that they need not import the class that imports them."""

from dataclasses import dataclass

from rocwise.engine.tally import Tally


@dataclass(frozen=True, eq=False, repr=False)
class Tallied:
    """The base of `RocCurve`: the running counts that everything is computed from."""

    tally: Tally
