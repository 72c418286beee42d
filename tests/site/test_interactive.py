from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest

from lsqlab.site.interactive import FIGURES, frame, scene, still


@pytest.mark.parametrize("name", FIGURES)
def test_every_corner_of_the_sliders_gives_a_different_sound_picture(name):
    sliders = FIGURES[name].sliders
    corners = list(product(*((slider.low, slider.high) for slider in sliders)))
    frames = {frame(name, {s.name: v for s, v in zip(sliders, c, strict=True)}) for c in corners}
    assert len(frames) == len(corners)
    for picture, reading in frames:
        assert "nan" not in picture + reading
        assert all(svg.get("aria-label") for svg in ElementTree.fromstring(f"<p>{picture}</p>"))


@pytest.mark.parametrize("name", FIGURES)
def test_the_still_has_the_same_panels(name):
    labels = [axes.get_xlabel() for axes in still(name).axes]
    assert labels == [panel.xlabel for panel in scene(name, {}).panels]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("sum-of-squares", {"intercept": -17.579, "slope": 3.9324}, "squares is 11,354. The least"),
        ("projection", {"first": 2, "second": 0.5}, "= 8.64 is the sum of ‖y − ŷ‖² = 8.64 and"),
        ("projection", {"first": 3, "second": 0.5}, "= 11.64 is the sum"),
        ("sampling", {"n": 5, "sigma": 1, "centre": 0}, "deviation 0.316 in theory"),
        ("collinearity", {"correlation": 0.8}, "inflated 2.8 times"),
        ("leverage", {"x": 9, "y": 20}, "Leverage 0.08"),
        ("leverage", {"x": 30, "y": 18}, "Cook's distance 0.00. The slope moves from 0.50 to 0.50"),
        ("ridge-path", {"exponent": -9}, "5.00 effective"),
    ],
)
def test_readings_agree_with_working_by_hand(name, values, expected):
    assert expected in scene(name, values).reading


@pytest.mark.parametrize("name", ["sampling", "collinearity"])
def test_the_ellipse_holds_about_95_per_cent(name):
    dots, rim, centre = (np.array([m.x, m.y]) for m in scene(name, {}).panels[1].marks)
    dots, rim = dots - centre[:, None], (rim - centre[:, None])[:, :-1]
    shape = 2 * rim @ rim.T / rim.shape[1]
    assert 0.92 < np.mean(np.sum(dots * np.linalg.solve(shape, dots), axis=0) < 1) < 0.98
