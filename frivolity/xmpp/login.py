"""One attempt to log in, as a client or as a component, through wokkel."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from cryptography import x509
from OpenSSL import SSL
from OpenSSL.crypto import X509
from service_identity import VerificationError
from twisted.internet import ssl
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.python.failure import Failure
from twisted.words.protocols.jabber import client, component, error, sasl, xmlstream
from twisted.words.protocols.jabber.jid import JID
from wokkel.client import XMPPClient
from wokkel.component import Component
from wokkel.subprotocols import StreamManager

from frivolity.xmpp import srv
from frivolity.xmpp.nodes import Nodes
from frivolity.xmpp.parser import StreamLimits
from frivolity.xmpp.stream import Stream

REFUSED = "the server refused the login"
"""How the reason starts when trying again would not help."""


class _Factory(xmlstream.XmlStreamFactory):
    """Tries once. Twisted's would try again by itself, with no regard for the other links."""

    noisy = False

    def __init__(self, authenticator: xmlstream.Authenticator, limits: StreamLimits) -> None:
        xmlstream.XmlStreamFactory.__init__(self, authenticator)
        self.limits = limits
        self.stream: Stream | None = None
        self.ended: Callable[[Failure], None] = lambda _: None
        self.may_log_in: Callable[[], bool] = lambda: True

    def buildProtocol(self, addr: object) -> Stream:
        self.stream = Stream(self.authenticator, self.limits)
        self.stream.may_log_in = self.may_log_in
        self.installBootstraps(self.stream)
        return self.stream

    def clientConnectionFailed(self, connector: object, reason: Failure) -> None:
        self.ended(reason)

    def clientConnectionLost(self, connector: object, unused_reason: Failure) -> None:
        self.ended(unused_reason)


class _Session(client.SessionInitializer):
    """Left out where it is optional: stanzas already come, and none is read until it is done."""

    def start(self) -> Any:
        offer = self.xmlstream.features[self.feature]
        if any(offer.elements(client.NS_XMPP_SESSION, "optional")):
            return None
        return super().start()  # type: ignore[no-untyped-call]


class _Authenticator(client.XMPPAuthenticator):
    def associateWithStream(self, xs: Any) -> None:
        super().associateWithStream(xs)  # type: ignore[no-untyped-call]
        xs.initializers = [
            _Session(xs) if isinstance(each, client.SessionInitializer) else each
            for each in xs.initializers
        ]


class _Client(XMPPClient):  # type: ignore[misc]
    def __init__(
        self, jid: JID, password: str, host: str, port: int, failed: set[srv.Target]
    ) -> None:
        super().__init__(jid, password, host, port)
        self._failed = failed

    def _getConnection(self) -> Any:
        if self.host:
            return super()._getConnection()
        connector = srv.Connector(self.domain, self.factory, self._failed)
        connector.connect()
        return connector


class Login:
    """Calls `succeeded` at most once, and then `ended` exactly once, with the reason."""

    def __init__(
        self, manager: Any, factory: _Factory, nodes: Nodes, asked_for: JID | None = None
    ) -> None:
        # wokkel's constructors take neither TLS options nor a factory, so we replace theirs.
        manager.initializationFailed = self._failed
        StreamManager.__init__(manager, factory)
        self._manager = manager
        self._factory = factory
        self._blame_node = partial(nodes.blame, nodes.current)
        self._asked_for = asked_for
        self._problem = ""
        self._has_succeeded = False
        factory.addBootstrap(xmlstream.STREAM_ERROR_EVENT, self._failed)

    def begin(
        self,
        succeeded: Callable[[Stream], None],
        ended: Callable[[str], None],
        may_log_in: Callable[[], bool],
    ) -> None:
        def authenticated(stream: Stream) -> None:
            if self._asked_for and stream.authenticator.jid != self._asked_for:
                stream.cut("the server gave us another address than we asked for")
            else:
                self._has_succeeded = True
                succeeded(stream)

        def over(reason: Failure) -> None:
            if self._factory.ended is over:
                self._factory.ended = lambda _: None
                stream = self._factory.stream
                problem = self._problem or (stream and stream.trouble) or _explain(reason)
                connector = getattr(self._manager, "_connection", None)
                is_server_at_fault = not (self._has_succeeded or problem.startswith(REFUSED))
                if is_server_at_fault and isinstance(connector, srv.Connector):
                    connector.blame()
                elif is_server_at_fault:
                    self._blame_node()
                ended(problem)

        self._factory.addBootstrap(xmlstream.STREAM_AUTHD_EVENT, authenticated)
        # The stream hears why TLS failed; the factory, only that the socket has closed.
        self._factory.addBootstrap(xmlstream.STREAM_END_EVENT, over)
        self._factory.ended, self._factory.may_log_in = over, may_log_in
        self._manager.startService()

    def close(self) -> None:
        """Say goodbye, after whatever is still to be written."""
        if self._factory.stream:
            self._factory.stream.close()
        else:
            self.cut("closed")

    def cut(self, trouble: str) -> None:
        self._problem = self._problem or trouble
        if self._factory.stream:
            self._factory.stream.cut(trouble)
        else:
            self._manager.stopService()
            self._factory.ended(Failure(ConnectionAbortedError()))

    def _failed(self, reason: Failure) -> None:
        self.cut(_explain(reason))


def as_client(
    jid: str,
    password: str,
    nodes: Nodes,
    tls: IOpenSSLClientConnectionCreator,
    limits: StreamLimits,
    failed: set[srv.Target],
) -> Login:
    """With no host, the servers are those in the SRV records of the JID's domain."""
    address = JID(jid)
    factory = _Factory(_Authenticator(address, password, tls), limits)
    return Login(_Client(address, password, *nodes.current, failed), factory, nodes, address)


def as_component(domain: str, secret: str, nodes: Nodes, limits: StreamLimits) -> Login:
    factory = _Factory(component.ConnectComponentAuthenticator(domain, secret), limits)
    return Login(Component(*nodes.current, domain, secret), factory, nodes)


def tls_options(domain: str, ca_file: Path | None) -> IOpenSSLClientConnectionCreator:
    """The certificate must name the JID's domain, whichever host we connect to."""
    if ca_file is None:
        return ssl.optionsForClientTLS(domain)
    roots = x509.load_pem_x509_certificates(ca_file.read_bytes())
    trusted = [ssl.Certificate(X509.from_cryptography(root)) for root in roots]
    return ssl.optionsForClientTLS(domain, ssl.trustRootFromCertificates(trusted))


def _explain(reason: Failure) -> str:
    match reason.value:
        case sasl.SASLAuthError(condition="temporary-auth-failure"):
            return "the server cannot check passwords just now (temporary-auth-failure)"
        case sasl.SASLAuthError(condition=condition):
            return f"{REFUSED} ({condition}): check the JID and the password"
        case sasl.SASLNoAcceptableMechanism():
            return "the server offers neither PLAIN nor DIGEST-MD5 logins: enable PLAIN over TLS"
        case xmlstream.FeatureNotAdvertized() | xmlstream.TLSFailed():
            return "the server does not offer TLS and a login, and both are required"
        case SSL.Error() | VerificationError() as problem:
            return f"TLS failed: check the server's certificate and ca_file ({problem})"
        case error.StreamError(condition="not-authorized"):
            return f"{REFUSED} (not-authorized): check the secret"
        case error.BaseError() as problem:
            return f"the server said {problem.condition}: {problem.text or 'no reason given'}"
    return str(reason.getErrorMessage())
