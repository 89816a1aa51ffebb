from pencilgames.client.ui.wording import terms_of
from pencilgames.protocol import messages as wire


def test_a_room_tells_only_the_house_rules_that_its_server_has_sent():
    tally = wire.Tally((0, 0), 0)
    info = wire.RoomInfo("ROOM", "boxes", {"rows": 7}, "waiting", (None, None), tally, ())
    assert terms_of(info) == ["Rows: 7."]
