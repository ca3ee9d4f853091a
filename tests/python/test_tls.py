"""Both clients over wss://."""

import contextlib
import ssl
import sys

import pytest
import trustme
from mock_server import CENTRE, MockServer
from support import binary


@pytest.mark.parametrize("language", ["rust", "python"])
def test_an_agent_plays_over_tls_only_with_a_server_that_it_trusts(spawn, tmp_path, language):
    command = [binary("dummy")] if language == "rust" else [sys.executable, "agents/dummy_agent.py"]
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with contextlib.closing(MockServer(context)) as mock:

        def start(trusted):
            trusted.cert_pem.write_to_path(tmp_path / "ca.pem")
            return spawn(*command, env={"UTTT_SERVER": mock.url, "SSL_CERT_FILE": str(tmp_path / "ca.pem")})

        wary = start(trustme.CA())
        assert wary.wait() == 1
        wary.expect("error: cannot trust wss://127.0.0.1.*SSL_CERT_FILE")

        start(authority)
        peer = mock.accept()
        peer.prompt()
        move = peer.receive()
        assert [move["x"], move["y"]] in CENTRE
