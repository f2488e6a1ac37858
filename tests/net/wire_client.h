#pragma once

#include <openssl/ssl.h>

#include "support/test_host.h"
#include "wire/frame.h"

namespace ringside::test {

std::uint16_t websocket_port(const TestHost& host);

/// Hello, and a Login with a device id made from `name`.
std::string login_frames(const std::string& name);

/// The first frame of `stream`, which must be a `Native`. Throws otherwise.
template <class Native>
Native first_message(std::string_view stream) {
    FrameVerifier verifier;
    const Bytes bytes = bytes_of(stream);
    if (bytes.size() < frame_prefix_bytes || bytes.size() - frame_prefix_bytes < declared_frame_bytes(bytes))
        throw Failure{"no whole frame came, but: " + std::string{stream}};
    const auto* frame =
        verifier.verify<wire::ServerFrame>(bytes.subspan(frame_prefix_bytes, declared_frame_bytes(bytes)));
    const auto* message = frame != nullptr ? frame->message_as<typename Native::TableType>() : nullptr;
    if (message == nullptr) throw Failure{"another frame came: " + std::string{stream}};
    Native native;
    message->UnPackTo(&native);
    return native;
}

inline constexpr std::string_view upgrade_request =
    "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";

/// A masked WebSocket frame. `first_byte` holds the flags and the opcode.
std::string websocket_frame(std::uint8_t first_byte, std::string_view payload);

/// A blocking socket to a port on loopback, for any bytes at all.
class WireClient {
public:
    struct WebSocketFrame {
        int first_byte;
        std::string payload;
    };

    explicit WireClient(std::uint16_t port);

    /// Does not verify the certificate. From now on, bytes go through TLS.
    void start_tls();
    /// The subject of the server's certificate.
    [[nodiscard]] std::string subject() const;

    void write(std::string_view bytes);
    /// Writes to the socket itself, even after `start_tls`.
    void write_raw(std::string_view bytes);

    /// Returns fewer bytes at the end of the stream. Throws at the deadline.
    std::string read(std::size_t size);
    std::string read_to_end() { return read(SIZE_MAX); }
    /// Reads up to an HTTP response's empty line.
    std::string read_head();
    std::string read_frame();
    WebSocketFrame read_websocket_frame();

    /// Throws unless the server agrees.
    void upgrade();

private:
    Descriptor socket_;
    std::unique_ptr<SSL, decltype(&::SSL_free)> ssl_{nullptr, ::SSL_free};
};

/// All that comes in answer to `request` until the server closes.
std::string answer_to(std::uint16_t port, std::string_view request);

}  // namespace ringside::test
