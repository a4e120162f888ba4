"""Secrets in text that leaves the site. Here a word too many is masked sooner than a secret is missed."""

from __future__ import annotations

import re

from ..text import mask_secrets

_QUOTED = r"""\\?"[^"\n]{0,4096}"|'[^'\n]{0,4096}'"""
_BARE = r"""(?:[^\s'"]|['"](?=\w)){0,4096}[^\s'",;)}\]]"""
_VALUE = rf"""(?P<secret>{_QUOTED}|["']?{_BARE})"""
_NAME = (
    r"(?:pass(?:w(?:or)?d|phrase)|secret|community)\w{0,20}|credentials?|signature(?==)|密码|口令|密钥|令牌"
    r"|(?<![be]os_)(?<!pad_)(?<!unk_)(?<!per.)token|(?:api|access|secret|private|account|auth)[-_ ]?key(?:[-_]?id)?"
    r"|(?<![a-z0-9])(?:[as]k|sig(?==))|(?<=_)(?:pwd|pass)"
)
_FORMS = (
    # The words of which a text must hold one, since they are far quicker to look for; and the pattern.
    ("private key", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?P<secret>[^-]{1,8192})"),
    ("authorization,cookie", r"""\b(?:authorization|cookie)\\?["']? ?[:=] ?\\?["']?(?P<secret>[^'"\\\n]+)"""),
    ("bearer", r"\bbearer (?P<secret>[\w.~+/=*-]{12,})"),
    ("://", r"://[^\s/:@]{0,64}:(?P<secret>[^\s/]{1,256})(?=@)"),
    ("://", r"://(?P<secret>[\w-]{16,256})(?=@)"),
    (
        "pass,pwd,secret,community,credential,sig,token,key,ak,sk,密,口令,令牌",
        rf"""(?:{_NAME})\d?\\?["']? ?[:=：][ \t]{{0,16}}{_VALUE}""",
    ),
    ("pass,secret,token,key", rf"<(?:{_NAME})>(?P<secret>[^<\n]+)"),
    (
        "cipher,community,password",
        rf"\b(?:community (?:read|write)(?: cipher)?|cipher|password (?:simple|plain)) +{_VALUE}",
    ),
    (
        "sshpass,login,mysql",
        rf"\b(?:sshpass|mysql|(?:docker|podman|nerdctl) login)(?: [^\n]{{0,200}}?)?? (?-i:-p) *{_VALUE}",
    ),
    ("ipmitool", rf"\bipmitool\b.{{0,200}}? (?-i:-P) *{_VALUE}"),
    ("curl", rf"""\bcurl\b.{{0,200}}? (?:-u|--user) *["']?[^\s:]{{1,64}}:{_VALUE}"""),
    ("sk-,ghp_,gho_,glpat-,github_pat_", r"\b(?:sk-|gh[po]_|glpat-|github_pat_)(?P<secret>[\w-]{20,})"),
    ("eyj", r"(?<![\w-])(?-i:eyJ)(?P<secret>[\w-]{8,}\.[\w-]{8,}\.[\w-]+)"),
)
_PATTERNS = [(hints.split(","), re.compile(pattern, re.IGNORECASE)) for hints, pattern in _FORMS]
_KEY_LINE = re.compile(r"(?m)^(?=.{0,75}[g-z])[A-Za-z0-9+/]{64,76}$")
"""A log is kept line by line, so the body of a private key may come without its heading."""


def masked(text: str) -> str:
    """Lines keep their numbers."""
    lowered = text.lower()
    for hints, pattern in _PATTERNS:
        if any(hint in lowered for hint in hints):
            text = pattern.sub(_stars, text)
    if len(text) >= 64:
        text = _KEY_LINE.sub("***", text)
    return text if mask_secrets(text) == text else "\n".join(map(mask_secrets, text.split("\n")))


def _stars(match: re.Match[str]) -> str:
    secret = match["secret"]
    quote = secret[0] if len(secret) > 1 and secret[0] == secret[-1] and secret[0] in "'\"" else ""
    return f"{match.string[match.start() : match.start('secret')]}{quote}***{quote}" + "\n" * secret.count("\n")
