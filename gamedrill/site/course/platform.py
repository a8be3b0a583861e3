"""The `[lti]` table of course.toml, which names the one course system that the site trusts and calls."""

import re
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from generator import settings
from generator.settings import setting
from inputs.errors import InputError
from inputs.phrasing import quoted

_ADDRESS = re.compile(r"(?:https://[\w.-]+|http://(?:localhost|127\.0\.0\.1))(?::\d{1,5})?(?:/[!-~]*)?", re.ASCII)
_DEFAULTS = {
    "canvas": {
        "issuer": "https://canvas.instructure.com",
        "login_url": "https://sso.canvaslms.com/api/lti/authorize_redirect",
        "token_url": "https://sso.canvaslms.com/login/oauth2/token",
        "keys_url": "https://sso.canvaslms.com/api/lti/security/jwks",
    },
    "moodle": {
        "issuer": "{address}",
        "login_url": "{address}/mod/lti/auth.php",
        "token_url": "{address}/mod/lti/token.php",
        "keys_url": "{address}/mod/lti/certs.php",
    },
}

_id = settings.text(255, empty=False)


def _address(value: object) -> str:
    if not _ADDRESS.fullmatch(text := settings.text(1000)(value)):
        raise InputError(f"{quoted(value)} is not valid. Write the full address, as in https://courses.example.edu")
    return text


def origin_of(address: str) -> str:
    parts = urlsplit(address)
    return f"{parts.scheme}://{parts.netloc.lower()}"


@dataclass(frozen=True)
class Platform:
    """Canvas or Moodle. `address` is where its users open it, and `context_id` is its name for this course."""

    system: str = setting("", settings.one_of(*_DEFAULTS))
    address: str = setting("", _address)
    client_id: str = setting("", _id)
    deployment_id: str = setting("", _id)
    context_id: str = setting("", settings.text(255))
    issuer: str = setting("", _id)
    login_url: str = setting("", _address)
    token_url: str = setting("", _address)
    keys_url: str = setting("", _address)

    @property
    def name(self) -> str:
        return self.system.capitalize()

    @property
    def place(self) -> str:
        """What accounts and posted marks are stored under, so that those of another course are never used."""
        return f"{self.issuer} {self.context_id}"

    def owns(self, address: str) -> bool:
        own = (self.address, self.token_url, self.keys_url)
        return address.startswith(tuple(f"{origin_of(each)}/" for each in own))


def read_platform(table: object) -> Platform:
    given = settings.updated(Platform(), table)
    for name in ("system", "address", "client_id", "deployment_id"):
        if not getattr(given, name):
            raise InputError(f'{name} is missing. Add a line that says {name} = "…". The staff’s LTI page explains it.')
    address = given.address.rstrip("/")
    defaults = _DEFAULTS[given.system].items()
    return replace(given, **{name: getattr(given, name) or each.format(address=address) for name, each in defaults})
