"""Made-up secrets in real formats. They are built here, so that no scanner finds one in this repository."""

import base64
import hashlib


def random_text(seed, length):
    digest = hashlib.shake_128(seed.encode()).digest(2 * length)
    return "".join(filter(str.isalnum, base64.b64encode(digest).decode()))[:length]


GITHUB_TOKEN = "ghp" + "_" + random_text("github", 36)
AWS_KEY_ID = "AKIA" + random_text("aws", 16).upper()
KEY_LINES = [random_text(f"line {number}", 64) for number in range(3)]
_ARMOUR = "-----{} PRIVATE " + "KEY-----"
PRIVATE_KEY = "\n".join([_ARMOUR.format("BEGIN"), *KEY_LINES, _ARMOUR.format("END"), ""])
PASSWORD = "purple-walrus"
