#include "net/wire_client.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <csignal>

namespace ringside::test {

std::uint16_t websocket_port(const TestHost& host) {
    constexpr std::string_view key = "websocket_port = ";
    std::ifstream effective{host.directory() / "run" / "config.toml"};
    for (std::string line; std::getline(effective, line);) {
        if (line.starts_with(key)) return static_cast<std::uint16_t>(std::stoi(line.substr(key.size())));
    }
    throw Failure{"the host has no WebSocket port"};
}

std::string login_frames(const std::string& name) {
    FrameBuilder frames;
    const std::string hello{text_of(frames.build(wire::HelloT{.version = protocol_version}))};
    return hello +
           std::string{text_of(frames.build(wire::LoginT{.device = "the test device of " + name}, 1))};
}

std::string websocket_frame(std::uint8_t first_byte, std::string_view payload) {
    constexpr std::string_view mask = "\x12\x34\x56\x78";
    const std::size_t size = payload.size();
    ensure(size <= UINT16_MAX);
    std::string frame{static_cast<char>(first_byte),
                      static_cast<char>(0x80 | std::min<std::size_t>(size, 126))};
    if (size >= 126) frame += {static_cast<char>(size >> 8U), static_cast<char>(size)};
    frame += mask;
    for (std::size_t at = 0; at < size; ++at) frame += static_cast<char>(payload[at] ^ mask[at % 4]);
    return frame;
}

WireClient::WireClient(std::uint16_t port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    // OpenSSL writes without MSG_NOSIGNAL.
    std::signal(SIGPIPE, SIG_IGN);
    const timeval timeout{.tv_sec = patience / 1s};
    const int on = 1;
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    ::setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    const sockaddr_in server{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&server), sizeof server) != 0)
        fail_with_errno("connect");
}

void WireClient::start_tls() {
    const std::unique_ptr<SSL_CTX, decltype(&::SSL_CTX_free)> context{::SSL_CTX_new(::TLS_client_method()),
                                                                      ::SSL_CTX_free};
    ssl_.reset(::SSL_new(context.get()));
    ::SSL_set_fd(ssl_.get(), socket_.get());
    if (::SSL_connect(ssl_.get()) != 1) throw Failure{"the TLS handshake failed"};
}

std::string WireClient::subject() const {
    std::array<char, 128> name{};
    ::X509_NAME_get_text_by_NID(::X509_get_subject_name(::SSL_get0_peer_certificate(ssl_.get())),
                                NID_organizationName, name.data(), name.size());
    return name.data();
}

void WireClient::write(std::string_view bytes) {
    if (!ssl_) return write_raw(bytes);
    ::SSL_write(ssl_.get(), bytes.data(), static_cast<int>(bytes.size()));
}

void WireClient::write_raw(std::string_view bytes) { ::send(socket_.get(), bytes.data(), bytes.size(), 0); }

std::string WireClient::read(std::size_t size) {
    std::string bytes;
    std::array<char, 16384> piece{};
    while (bytes.size() < size) {
        const std::size_t wanted = std::min(piece.size(), size - bytes.size());
        errno = 0;
        const ssize_t count = ssl_ ? ::SSL_read(ssl_.get(), piece.data(), static_cast<int>(wanted))
                                   : ::recv(socket_.get(), piece.data(), wanted, 0);
        if (count < 0 && errno == EAGAIN)
            throw Failure{"the server went silent after: " + bytes.substr(0, 200)};
        if (count <= 0) break;
        bytes.append(piece.data(), count);
    }
    return bytes;
}

std::string WireClient::read_head() {
    std::string head;
    while (!head.ends_with("\r\n\r\n")) head += read(1).at(0);
    return head;
}

std::string WireClient::read_frame() {
    const std::string prefix = read(frame_prefix_bytes);
    if (prefix.size() < frame_prefix_bytes) throw Failure{"the server closed the connection"};
    return prefix + read(declared_frame_bytes(bytes_of(prefix)));
}

WireClient::WebSocketFrame WireClient::read_websocket_frame() {
    const std::string start = read(2);
    std::size_t size = static_cast<std::uint8_t>(start.at(1));
    if (size >= 126) {
        const std::string length = read(size == 126 ? 2 : 8);
        size = 0;
        for (const std::uint8_t byte : bytes_of(length)) size = size << 8U | byte;
    }
    return {static_cast<std::uint8_t>(start[0]), read(size)};
}

void WireClient::upgrade() {
    write(upgrade_request);
    if (const std::string head = read_head(); !head.starts_with("HTTP/1.1 101")) throw Failure{head};
}

std::string answer_to(std::uint16_t port, std::string_view request) {
    WireClient client{port};
    client.write(request);
    return client.read_to_end();
}

}  // namespace ringside::test
