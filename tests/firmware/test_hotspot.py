import configparser
from importlib import resources


def test_the_hotspot_is_on_a_channel_that_every_country_and_phone_has():
    profile = configparser.ConfigParser()
    profile.read_string(
        (resources.files("firmware") / "system/timedisk-hotspot.nmconnection").read_text()
    )
    assert profile["wifi"]["band"] == "bg"
    assert profile["wifi"].getint("channel") in range(1, 12)
