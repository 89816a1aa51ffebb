"""The invitations that a person has been sent."""

from pencilgames.client.net.session import Event
from pencilgames.protocol import messages as wire


class ReceivedInvitations(dict[str, wire.Invited]):
    """Those that are open, by room, the oldest first."""

    def __init__(self) -> None:
        #: For the room of the latest that ended without an answer, a sentence that says so.
        self.ended: dict[str, str] = {}

    def take(self, event: Event, own_name: str) -> None:
        match event:
            case wire.Welcome():
                self.clear()  # those that are still open are sent again
            case wire.Invited():
                self[event.room] = event
            case wire.Uninvited() if event.name == own_name:
                if (ended := self.pop(event.room, None)) and event.reason != "declined":
                    how = "is withdrawn" if event.reason == "withdrawn" else "has lapsed"
                    self.ended = {event.room: f"The invitation from {ended.by} {how}."}
            case wire.RoomInfo() if own_name not in event.invited:
                self.pop(event.room, None)
