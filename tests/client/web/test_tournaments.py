"""A tournament's link, and its page for a projector."""

from tests.client.web.rig import open_page_service
from tests.client.web.socket_guest import open_guest
from tests.server.harness import Address
from tests.server.tournaments.field import open_field


async def test_a_link_leads_to_entry_and_a_projector_is_asked_nothing(tmp_path, visit):
    with open_page_service(tmp_path) as service:
        site = Address()
        site.port = service.server.port
        field = await open_field(site, 1, start=False, title="<b>Cup</b>")
        async with (
            open_guest(service.port, "Gil", field.code) as guest,
            open_guest(service.port, room=f"{field.code}show", cookie=guest.cookie) as screen,
        ):
            await guest.use(": Enter")
            await screen.sees("Gil")
            assert "<b>Cup</b>" in screen.title and screen.state[1] == f"/{field.code}/show"
            await field.do("start_tournament")
            await guest.sees("· tournament")
            await field.do("correct_result", round=1, board=1, result="tie")
            await screen.sees("Ada and Gil share first place")
            await screen.sees("0.5")
            for label in "back", ": Export", ": CSV":
                await guest.use(label)
            _, name, text = await guest.until(lambda: guest.state[4])
            assert name == f"tournament-{field.code}.csv" and "1,Gil,0.5," in text
        phone = visit(f"{service.address}/{field.code}", "Ivy")
        table, menu = (phone.page.locator(part) for part in (".table", ".menu"))
        assert table.bounding_box()["y"] < menu.bounding_box()["y"]
        phone.press("Standings")
        phone.sees("S-B", ".table")
        assert table.evaluate("table => table.scrollWidth <= table.clientWidth")
        await site.close_clients()
