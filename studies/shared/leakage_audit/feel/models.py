"""Describe and build models. The built-in ones plug in by import path, as anyone's does."""

import pkgutil
from typing import Any, Literal

from pydantic import Field

from ..errors import InputError
from .schema import Schema

Balance = Literal["none", "oversample", "smote"]
BASELINE = "majority"


class Model(Schema):
    estimator: str
    """The import path of a class, or of a function that returns an estimator."""
    options: dict[str, Any] = Field(default_factory=dict)
    input: Literal["features", "raw", "raw_channels"] = "features"
    """`raw` lays a window's channels end to end; `raw_channels` has the shape (windows, channels, samples)."""
    balance: Balance = "oversample"

    def build(self, name: str, seed: int) -> Any:
        """A fresh estimator. Every `random_state` that it leaves unset, in a pipeline's steps too, gets the seed."""
        try:
            estimator = pkgutil.resolve_name(self.estimator)(**self.options)
        except Exception as error:
            remedy = "Write its path as package.module:Name, install it or put it in analysis/, and check its options."
            raise InputError(f"model {name}", f"{self.estimator} cannot be built ({error})", remedy) from error
        if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise InputError(f"model {name}", f"{self.estimator} lacks fit or predict", "Name a classifier.")
        if hasattr(estimator, "get_params"):
            unset = [key for key, value in estimator.get_params().items() if value is None]
            estimator.set_params(**{key: seed for key in unset if key.rpartition("__")[2] == "random_state"})
        return estimator


BUILT_IN = {
    BASELINE: Model(estimator="sklearn.dummy:DummyClassifier", options={"strategy": "most_frequent"}, balance="none"),
    "forest": Model(estimator="sklearn.ensemble:RandomForestClassifier", options={"n_estimators": 100}),
    "lda": Model(estimator="sklearn.discriminant_analysis:LinearDiscriminantAnalysis", balance="smote"),
    "mlp": Model(
        estimator="sklearn.neural_network:MLPClassifier", options={"hidden_layer_sizes": [100]}, balance="smote"
    ),
    "raw_mlp": Model(
        estimator="sklearn.neural_network:MLPClassifier",
        options={"hidden_layer_sizes": [64, 32], "max_iter": 30},
        input="raw",
    ),
}
