"""Both clients over wss://."""

import contextlib
import datetime
import ssl
import subprocess
import sys

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from mock_server import CENTRE, MockServer
from support import binary


@pytest.fixture(params=["rust", "python"])
def dial(request, spawn):
    """`dial(certificate, trusted)` starts a server that shows one file, and an agent that trusts another."""
    command = [binary("dummy")] if request.param == "rust" else [sys.executable, "agents/dummy_agent.py"]
    with contextlib.ExitStack() as stack:

        def start(certificate, trusted):
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            context.load_cert_chain(certificate)
            mock = stack.enter_context(contextlib.closing(MockServer(context)))
            url = mock.url.replace("127.0.0.1", "localhost")
            return mock, spawn(*command, env={"UTTT_SERVER": url, "SSL_CERT_FILE": str(trusted)})

        yield start


def self_signed(path, name="localhost", *flags):
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}", *flags]
    path.write_bytes(subprocess.run([*make, "-keyout", "-"], check=True, capture_output=True).stdout)
    return path


def expired(path):
    key = serialization.load_pem_private_key(self_signed(path).read_bytes(), None)
    old = x509.load_pem_x509_certificate(path.read_bytes())
    dates = [datetime.datetime(year, 1, 1) for year in (2020, 2021)]
    builder = x509.CertificateBuilder(
        old.issuer, old.subject, key.public_key(), 1, *dates, list(old.extensions)
    )
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
    path.write_bytes(path.read_bytes().partition(b"-----BEGIN CERTIFICATE")[0] + certificate)
    return path


def assert_plays(mock, _agent):
    peer = mock.accept()
    peer.prompt()
    move = peer.receive()
    assert [move["x"], move["y"]] in CENTRE


def refusal(_mock, agent):
    assert agent.wait() == 1
    return agent.expect(r"error: cannot trust wss://localhost.*")[0]


def test_it_plays_only_with_a_server_whose_authority_it_trusts(dial, tmp_path):
    authority = trustme.CA()
    shown, right, wrong = (tmp_path / name for name in ("server.pem", "right.pem", "wrong.pem"))
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(shown)
    authority.cert_pem.write_to_path(right)
    trustme.CA().cert_pem.write_to_path(wrong)
    assert_plays(*dial(shown, right))
    assert "wrong.pem, which SSL_CERT_FILE names, must hold" in refusal(*dial(shown, wrong))


@pytest.mark.parametrize("subject", [["localhost"], ["games", "-addext", "subjectAltName=DNS:localhost"]])
def test_a_certificate_from_openssl_req_is_its_own_authority(dial, tmp_path, subject):
    own = self_signed(tmp_path / "own.pem", *subject)
    assert_plays(*dial(own, own))
    lookalike = self_signed(tmp_path / "lookalike.pem", *subject)
    assert "own.pem, which SSL_CERT_FILE names, must hold" in refusal(*dial(lookalike, own))


def test_a_trusted_certificate_must_still_have_the_right_name_and_dates(dial, tmp_path):
    for certificate, cause in [
        (self_signed(tmp_path / "name.pem", "other"), "not valid for"),
        (self_signed(tmp_path / "list.pem", "localhost", "-addext", "subjectAltName=DNS:a"), "not valid for"),
        (expired(tmp_path / "old.pem"), "expired"),
    ]:
        said = refusal(*dial(certificate, certificate))
        assert cause in said and "SSL_CERT_FILE" not in said
