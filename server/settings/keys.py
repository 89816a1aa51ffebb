"""A dedicated server's settings, by key: `port`, `limits.connections` and so on."""

import json
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, structs

from pencilgames.server.config import Config, Limits, Port, about
from pencilgames.server.settings import urls

#: The format of the config file.
VERSION = 1

#: A reload cannot change these.
FIXED = (
    *("host", "port", "data", "database", "durability", "metrics_port", "metrics_host"),
    *("announce", "web_port", "web_url", "web_proxies"),
)


class Settings(Config, frozen=True, kw_only=True):
    log_format: Annotated[
        Literal["text", "json"], about('How the log on standard error looks: "text" or "json".')
    ] = "text"
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        about('The least that is logged: "debug", "info", "warning" or "error".'),
    ] = "info"
    metrics_port: Annotated[
        Port | None, about("Answer /metrics and /health over HTTP on this port. Off without one.")
    ] = None
    metrics_host: Annotated[
        str, Meta(min_length=1), about("The address for those two. They ask for no password.")
    ] = "127.0.0.1"
    announce: Annotated[
        str,
        Meta(max_length=24),
        about("A name under which `pencilgames join` finds this server on the LAN. Empty is off."),
    ] = ""
    web_port: Annotated[
        Port | None, about("Serve the page for browsers on this port. Off without one.")
    ] = None
    web_url: Annotated[
        str, about("The page's public https:// address, if a reverse proxy leads to it.")
    ] = ""
    web_proxies: Annotated[
        tuple[str, ...], about("Addresses or networks whose X-Forwarded-For the page believes.")
    ] = ()


#: Each key's annotated type.
KEYS = {f.name: f.type for f in structs.fields(Settings) if f.type is not Limits}
KEYS |= {f"limits.{f.name}": f.type for f in structs.fields(Limits)}


def description(key: str) -> str:
    return "".join(meta.description or "" for meta in get_args(KEYS[key])[1:])


def value_of(settings: Settings, key: str) -> Any:
    return attrgetter(key)(settings)


def assemble(values: dict[str, Any]) -> Settings:
    limits = {key.removeprefix("limits."): v for key, v in values.items() if "." in key}
    return Settings(**{k: v for k, v in values.items() if "." not in k}, limits=Limits(**limits))


def differences(old: Settings, new: Settings) -> list[str]:
    return [key for key in KEYS if value_of(old, key) != value_of(new, key)]


def as_toml(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(str(value) if isinstance(value, Path) else value, ensure_ascii=False)


def shown(settings: Settings, key: str) -> str:
    """A setting's value, without any password."""
    value = value_of(settings, key)
    if key == "password":
        return as_toml(value and urls.HIDDEN)
    return as_toml(urls.without_passwords(value) if key == "database" else value)
