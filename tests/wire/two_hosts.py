"""A site's host, and a second host whose parlors it lists."""

from frivolity.config.host import Embedded
from tests.wire.world import Prosody

SECOND_DOMAIN = "more.localhost"


def prosody_for_two(home):
    """With a component for each host."""
    server = Prosody(home)
    with server.folder.config_file.open("a") as lua:
        lua.write(f'Component "{SECOND_DOMAIN}"\ncomponent_secret = "{server.secret}"\n')
        lua.write('component_conflict_resolve = "kick_old"\n')
    return server


def remote_parlor(name, game, **keys):
    return {"jid": f"{name}@{SECOND_DOMAIN}/volity", "game": game, "bot_pause": 0, **keys}


def write_second_host(world, site_url, parlors, **keys):
    server = world.server
    return world.write_config(
        "second",
        component={"domain": SECOND_DOMAIN, "port": server.component_port, "secret": server.secret},
        site={"domain": Embedded.COMPONENT, "url": site_url},
        parlors=parlors,
        **keys,
    )
