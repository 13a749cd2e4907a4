import pytest
from oracles import EXAMPLE

import rocwise as rw


@pytest.fixture(scope="session")
def study():
    scores = ["radius", "texture", "concavity"]
    return rw.analyze(EXAMPLE, truth="diagnosis", scores=scores, positive="malignant", resamples=0)
