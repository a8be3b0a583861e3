"""The ready-made assignments in `problem_banks/`."""

import secrets
from importlib.resources import files

from inputs.errors import unknown

DEFAULT_BANK = "starter"
PUBLIC_SEED = "init writes a secret here"


def bank_names() -> list[str]:
    return sorted(e.name.removesuffix(".toml") for e in files("problem_banks").iterdir() if e.name.endswith(".toml"))


def bank_text(name: str, seed: str | None = None) -> str:
    """The bank as an assignment of one's own, with `seed` or a random one."""
    if name not in bank_names():
        raise unknown("bank", name, bank_names())
    text = (files("problem_banks") / f"{name}.toml").read_text("utf-8")
    return text.replace(PUBLIC_SEED, seed or secrets.token_hex(16))


def bank_summary(name: str) -> str:
    """Give the bank's opening comment."""
    return bank_text(name).partition("\n")[0].removeprefix("# ")
