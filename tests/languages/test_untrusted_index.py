"""What a set-up says when the host does not trust the certificate of a package index."""

import os
import ssl
import subprocess
import sys
from pathlib import Path

from resolve.languages.python import install
from tests.support.engines import certify
from tests.support.model import Script

PRELUDE = Path(install.__file__).with_name("prelude.sh")


def test_an_untrusted_certificate_is_named_as_the_cause(tmp_path):
    folder = certify(tmp_path / "certificates")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    script = '. "$0"; "$1" -m pip download --retries 0 --index-url "$2" six >log 2>&1; explain_index_failure log'
    variables = {"PATH": os.environ["PATH"], "PIP_CONFIG_FILE": os.devnull, "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    with Script(tls=context) as server:
        command = ["bash", "-c", script, PRELUDE, sys.executable, server.url]
        said = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True).stdout
    assert f"The certificate of a package index is not trusted: {server.url}/six/. Set SSL_CERT_FILE" in said
