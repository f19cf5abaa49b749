"""What all families share reads and behaves alike in each."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import fdacens
from fdacens.metrics import calibration_curve

RNG = np.random.default_rng(0)
X = RNG.normal(size=(120, 20))
Y = 3 * X[:, 19] + RNG.normal(size=120)


@pytest.fixture
def ax():
    figure, ax = plt.subplots(figsize=(3.1, 2.5), layout="constrained")
    yield ax
    plt.close(figure)


def test_a_level_that_looks_like_an_alpha_warns():
    line = fdacens.PartiallyFunctionalRegressor().fit(X[:, :1], Y)
    wave = fdacens.PeriodicRegressor(12).fit(np.arange(120), Y)
    for call in (
        lambda **level: fdacens.cdf_band(Y, **level),
        lambda **level: line.coef_function("x0", **level),
        lambda **level: calibration_curve(Y, 0 * Y + 0.5, 0, **level),
        wave.signal,
    ):
        with pytest.warns(UserWarning, match="did you mean 0.95") as caught:
            call(confidence_level=0.05)
        assert [warning.filename for warning in caught] == [__file__]


def test_only_models_of_a_lifetime_refuse_a_negative_censored_time():
    y = fdacens.make_target(time=np.minimum(Y, 2), event=Y < 2)
    model = fdacens.PartiallyFunctionalRegressor().fit(X[:, 19:], y)
    slope = model.coef_function("x0")
    assert abs(slope.estimate[0] - 3) < 3 * slope.se[0] < 0.5
    for model in fdacens.FunctionalSurvival(), fdacens.LocalLinearDensity():
        with pytest.raises(ValueError, match="negative.*PartiallyFunctional"):
            model.fit(X, y)


def test_a_real_response_is_not_called_a_time(ax):
    model = fdacens.ConditionalDensity(method="cox")
    report = fdacens.evaluate(model, X[:, 19:], Y, cv=2)
    laws = model.fit(X[:, 19:], Y).predict_distribution(X[:3, 19:])
    words = f"{report} {report.calibration()} {model.summary()}"
    for draw in (
        report.plot,
        report.plot_calibration,
        lambda ax: laws[0].plot("pdf", ax),
        lambda ax: laws.plot("sf", ax),
    ):
        words += f" {draw(ax).get_xlabel()} {ax.get_ylabel()}"
    for word in "event", "risk", "time", "survival":
        assert word not in words


@pytest.mark.parametrize("kind", ["sf", "cdf"])
def test_probabilities_are_drawn_from_zero_to_one(kind, ax):
    y = fdacens.make_target(time=np.exp(Y / 3).clip(max=0.5), event=Y < -2.1)
    model = fdacens.FunctionalSurvival(method="cox").fit(X[:, :1], y)
    model.predict_distribution(X[:2, :1]).plot(kind, ax)
    assert ax.get_ylim() == pytest.approx((0, 1), abs=0.03)


@pytest.mark.parametrize("unit", [1e-4, 1, 1e5])
def test_the_panel_of_constants_is_legible(unit, ax):
    model = fdacens.PartiallyFunctionalRegressor().fit(X, unit * Y)
    model.plot(ax, confidence_level=0.999)
    ax.figure.canvas.draw()
    for labels in ax.get_xticklabels(), ax.get_yticklabels():
        boxes = [label.get_window_extent() for label in labels]
        assert not any(map(type(boxes[0]).overlaps, boxes, boxes[1:]))
    assert labels[-1].get_text() == "x19" and "99.9%" in ax.get_xlabel()
    assert list(ax.lines[0].get_xdata()) == [0, 0]
