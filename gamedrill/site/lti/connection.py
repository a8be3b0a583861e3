"""Calling the course system: the site's own key, and a session that reaches nothing else."""

from typing import Any

import requests
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from pylti1p3.registration import Registration

from gamedrill.site.course.platform import Platform
from gamedrill.site.course.records import Records
from inputs.phrasing import quoted

_SECONDS = 10
_PRIVATE_KEY, _PUBLIC_KEY = "lti_private_key", "lti_public_key"


class CallError(Exception):
    """A call that failed, in words for the staff. `status` is that of the reply, if there was one."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class PlatformSession(requests.Session):
    """It calls only the platform's own addresses, follows no redirect, and does not wait for long."""

    def __init__(self, platform: Platform) -> None:
        super().__init__()
        self._platform = platform
        self.headers["User-Agent"] = "gamedrill"

    def send(self, request: requests.PreparedRequest, **kwargs: Any) -> requests.Response:
        name, address = self._platform.name, request.url or ""
        shown = quoted(address, 200)
        if not self._platform.owns(address):
            raise CallError(
                f'{name} asked the site to contact {shown}, and the site refused. Check the "address" setting under '
                "[lti]."
            )
        try:
            reply = super().send(request, **kwargs | {"timeout": _SECONDS, "allow_redirects": False})
        except requests.exceptions.SSLError:
            raise CallError(f"The certificate of {shown} could not be verified.") from None
        except requests.RequestException:
            raise CallError(f"{name} did not answer at {shown}.") from None
        if (status := reply.status_code) >= 300:
            said = f" It said {quoted(' '.join(reply.text[:1000].split()), 200)}." if reply.content else ""
            raise CallError(f"{name} answered with status {status} at {shown}.{said}", status)
        return reply


def registration(platform: Platform, records: Records) -> Registration:
    """Describe the platform and the site's key pair to the LTI library. The pair is made on first use."""
    if _PRIVATE_KEY not in records.settings():
        _make_keys(records)
    stored = records.settings()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_login_url(platform.login_url)
        .set_auth_token_url(platform.token_url)
        .set_key_set_url(platform.keys_url)
        .set_tool_private_key(stored[_PRIVATE_KEY])
        .set_tool_public_key(stored[_PUBLIC_KEY])
    )


def _make_keys(records: Records) -> None:
    key, pem = rsa.generate_private_key(public_exponent=65537, key_size=2048), serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    with records.writing() as database:
        pair = ((_PRIVATE_KEY, private.decode()), (_PUBLIC_KEY, public.decode()))
        database.executemany("INSERT OR IGNORE INTO settings VALUES (?, ?)", pair)
