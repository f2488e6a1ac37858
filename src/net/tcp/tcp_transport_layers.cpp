// What lies between a socket and the gate: TLS if it is configured, then WebSocket on that port.

#include "net/tcp/tcp_transport.h"
#include "wire/client_error.h"
#include "wire/frame.h"

namespace ringside {
namespace {

/// One handshake may run over it.
constexpr Duration handshake_budget = 500us;
/// A fatal internal_error, which is all that can be said to a TLS client without a handshake.
constexpr std::array<std::uint8_t, 7> tls_alert{21, 3, 3, 0, 2, 2, 80};
constexpr std::string_view tls_required = "this port needs TLS; connect with TLS turned on";
constexpr std::string_view proxy_required = "this port needs a PROXY header; connect through the proxy";

Buffer copy_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

/// What a client that has sent the wrong protocol can read.
Buffer plain_refusal(bool is_web, std::string_view reason) {
    if (is_web) return copy_of(bytes_of(http_refusal("400 Bad Request", reason)));
    // A client does not try again after this code.
    wire::ErrorT error = client_error(wire::ErrorCode::unsupported_version, reason);
    error.fatal = true;
    return copy_of(FrameBuilder{}.build(error));
}

}  // namespace

void TcpTransport::listen(Descriptor listening, bool is_web) {
    Acceptor::Settings settings{.proxy_timeout = layers_.proxy_timeout,
                                .when_full = copy_of(listener_->refusal()),
                                .without_proxy_header = plain_refusal(is_web, proxy_required)};
    if (is_web)
        settings.when_full = copy_of(bytes_of(http_refusal("503 Service Unavailable", "the server is full")));
    if (layers_.tls != nullptr) settings.when_full = copy_of(tls_alert);
    acceptors_.emplace_back(
        loop_, std::move(listening), reserve_, std::move(settings),
        [this, is_web](Descriptor& fd, Origin origin, Bytes early) { admit(fd, is_web, origin, early); });
}

void TcpTransport::take(Socket& socket, Bytes bytes) {
    if (!socket.tls) return take_plain(socket, bytes);
    TlsStream& tls = *socket.tls;
    if (tls.is_established()) return take_records(socket, bytes);

    if (tls.is_untouched() && !TlsStream::is_hello(bytes.front())) {
        const Buffer refusal = plain_refusal(socket.web != nullptr, tls_required);
        socket.tls.reset();
        socket.web.reset();
        return close(socket.id, refusal);
    }
    if (!tls.is_waiting()) handshakes_.push_back(socket.id);
    tls.hold(bytes);
    if (tls.is_closed()) close(socket.id, {});
}

void TcpTransport::take_records(Socket& socket, Bytes bytes) {
    while (socket.state == State::open) {
        const Bytes plain = socket.tls->read(bytes, decrypted_->space());
        if (plain.empty()) break;
        take_plain(socket, plain);
    }
    if (socket.tls->has_output()) mark_dirty(socket);
    if (socket.tls->is_closed()) close(socket.id, {});
}

void TcpTransport::take_plain(Socket& socket, Bytes bytes) {
    if (!socket.web) return listener_->on_bytes(socket.id, bytes);
    bytes = socket.web->receive(bytes, unmasked_->space(), loop_.now());
    if (!bytes.empty()) listener_->on_bytes(socket.id, bytes);
    if (socket.web->has_output()) mark_dirty(socket);
    if (socket.web->is_closed()) close(socket.id, {});
}

TimePoint TcpTransport::shake_hands() {
    if (layers_.tls == nullptr) return never;
    const TimePoint refresh_at = layers_.tls->refresh(loop_.now());
    if (handshakes_.empty()) return refresh_at;

    for (const TimePoint end = Clock::now() + handshake_budget; !handshakes_.empty() && Clock::now() < end;) {
        const ConnectionId id = handshakes_.front();
        handshakes_.pop_front();
        if (Socket& socket = socket_of(id); socket.id == id && socket.state == State::open)
            take_records(socket, socket.tls->shake_hands(layers_.tls->context()));
    }
    // The gate may have been given frames, and so needs another turn.
    return loop_.now();
}

void TcpTransport::seal(Socket& socket) {
    total_queued_ -= socket.queued.size();
    const std::size_t start = socket.web ? socket.web->seal(socket.queued) : 0;
    if (socket.tls) {
        borrow(socket.sending);
        socket.tls->seal(Bytes{socket.queued}.subspan(start), socket.sending);
        socket.queued.clear();
        recycle(socket.queued);
        if (socket.state == State::lingering && !socket.has_output()) socket.tls->say_goodbye(socket.sending);
    } else {
        socket.sending.swap(socket.queued);
        socket.sent = static_cast<std::uint32_t>(start);
    }
    total_queued_ += socket.sending.size();
}

}  // namespace ringside
