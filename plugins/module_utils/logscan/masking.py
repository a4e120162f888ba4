"""Masking the secrets in a log or a device's words, for bundles, reports and support packages alike.

A word too many is masked sooner than a secret is missed.
"""

from __future__ import annotations

import re
from typing import Match

_QUOTED = r"""\\?"[^"\n]{0,4096}"|'[^'\n]{0,4096}'|["'][^\s"')][^"'\n]{0,4096}(?![^\n])"""
"""The last form is that of a line that was cut."""
_BARE = r"""(?:(?![,;&]\w{1,40}[=\[])[^\s'"]|['"](?=[^\s'",;:)}\]])){0,4096}[^\s'",;&)}\]]"""
"""It ends where the next `name=` of a list begins."""
_NO_SECRET = r"\w{1,40}Error: |(?-i:True|False|None)(?![^\s,)}])"
_VALUE = rf"""(?!{_NO_SECRET})(?P<secret>{_QUOTED}|["']?(?:(?:bearer|basic) )?{_BARE})"""
# A command may be spelt for a shell, or as the list in a Python traceback.
_UP_TO_FLAG = r"""\b.{0,200}?[ "']"""
_GAP = r"""(?:["'], ?| *)"""
_NAME = (
    r"(?:pass(?:w(?:or)?d|phrase)|secret|community)\w{0,20}|credentials?|signature(?==)|密码|口令|密钥|令牌"
    r"|(?<!(?<![a-z])(?:[be]os_|pad_|unk_|per.))token|authorization"
    r"|(?:api|access|secret|private|account|auth)[-_ ]?key(?:[-_]?id)?"
    r"|(?<![a-z0-9])(?:[as]k|key(?:_?value)?(?=\d? ?=))|(?<=[?&])sig(?==)"
    r"""|(?<=_)(?:pwd|pass(?! ?:)|(?-i:PASS)|key(?=\\?["']:))"""
)
_FORMS = (
    # What the text must hold in lower case, since that is far quicker to look for; and the pattern.
    ("private key", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?P<secret>[^-]{1,8192})"),
    (
        "authorization|cookie",
        r"""(?:\bcookie|authorization(?![:=] ?(?:[^\s,'"]{1,99},|bearer |basic |\*)))"""
        r"""\\?["']? ?[:=] ?\\?["']?(?P<secret>[^'"\\\n]+)""",
    ),
    ("bearer", r"\bbearer (?P<secret>[\w.~+/=*-]{12,})"),
    ("://", r"://[^\s/:@]{0,64}:(?P<secret>[^\s/]{1,256})(?=@)"),
    ("://", r"://(?P<secret>[\w-]{16,256})(?=@)"),
    (
        r"pass|pwd|secret|authorization|community|credential|sig=|signature=|token|key|密|口令|令牌"
        r"""|k\d?\\?["']? ?[:=：]""",
        rf"""(?:{_NAME})\d?\\?["']? ?[:=：][ \t]{{0,16}}{_VALUE}""",
    ),
    ("pass|secret|token|key", rf"<(?:{_NAME})>(?P<secret>[^<\n]+)"),
    ("pass|secret|token|key", rf"""--[\w-]{{0,30}}(?:passw(?:or)?d|secret|token|key)(?:["'], ?| +)(?!--){_VALUE}"""),
    (
        "cipher|community|password",
        rf"\b(?:community (?:read|write)(?: cipher)?|cipher|password (?:simple|plain)) +{_VALUE}",
    ),
    (
        "sshpass|login|mysql",
        rf"\b(?:sshpass|mysql|(?:docker|podman|nerdctl)\W{{1,4}}login){_UP_TO_FLAG}(?-i:-p){_GAP}{_VALUE}",
    ),
    ("ipmitool", rf"\bipmitool{_UP_TO_FLAG}(?-i:-P){_GAP}{_VALUE}"),
    ("curl", rf"""\bcurl{_UP_TO_FLAG}(?:-u|--user){_GAP}["']?[^\s:]{{1,64}}:{_VALUE}"""),
    ("sk-|ghp_|gho_|glpat-|github_pat_", r"\b(?:sk-|gh[po]_|glpat-|github_pat_)(?P<secret>[\w-]{20,})"),
    ("hf_", r"\bhf_(?P<secret>[a-z0-9]{20,})"),
    ("eyj", r"(?<![\w-])(?-i:eyJ)(?P<secret>[\w-]{8,}\.[\w-]{8,}\.[\w-]+)"),
)
_ANY_HINT = re.compile("|".join(hint for hint, _ in _FORMS))
_KEY_LINE = re.compile(r"(?m)^(?=.{0,75}[g-z])[A-Za-z0-9+/]{64,76}$")
"""A log is kept line by line, so the body of a private key may come without its heading."""


def mask_secrets(text: str) -> str:
    """Lines keep their numbers."""
    lowered = text.lower()
    if _ANY_HINT.search(lowered):
        for hint, pattern in _FORMS:
            if re.search(hint, lowered):
                text = re.sub(pattern, _stars, text, flags=re.IGNORECASE)
    return _KEY_LINE.sub("***", text) if len(text) >= 64 and (" " not in text or "\n" in text) else text


def _stars(match: Match[str]) -> str:
    secret = match["secret"]
    quote = secret[0] if len(secret) > 1 and secret[0] == secret[-1] and secret[0] in "'\"" else ""
    return f"{match.string[match.start() : match.start('secret')]}{quote}***{quote}" + "\n" * secret.count("\n")
