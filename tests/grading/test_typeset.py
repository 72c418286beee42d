from xml.etree.ElementTree import fromstring

from lsqlab.grading.typeset import mathml


def test_a_big_bracket_under_a_power_has_a_row_to_stretch_in():
    base, power = fromstring(mathml(r"\Bigl(y\Bigr)^2")).find(".//{*}msup")
    assert ([part.text for part in base], power.text) == ([")", None], "2")
