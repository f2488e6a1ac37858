#include "persist/redis/stream.h"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>

#include "base/error.h"
#include "persist/redis/credentials.h"

namespace ringside {
namespace {

/// `error` is an errno, or 0 when the server has closed the stream.
RedisProblem unreachable(int error) {
    return {
        fmt::format("it is unreachable ({}). Check that it is running at that address{}.",
                    error == 0 ? "it closed the connection" : std::generic_category().message(error),
                    error == ECONNRESET ? ", and that redis.url starts with rediss if it needs TLS" : "")};
}

RedisStream::Transfer socket_result(ssize_t result) {
    if (result > 0) return result;
    if (result < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
    return tl::unexpected{unreachable(result == 0 ? 0 : errno)};
}

}  // namespace

RedisStream::RedisStream(const RedisEndpoint& endpoint, const ServerAddress& address)
    : tls_(nullptr, ::SSL_free) {
    // OpenSSL writes without MSG_NOSIGNAL.
    ensure(std::signal(SIGPIPE, SIG_IGN) != SIG_ERR);
    if (!endpoint.unix_socket.empty()) {
        sockaddr_un path{.sun_family = AF_UNIX};
        endpoint.unix_socket.copy(path.sun_path, sizeof path.sun_path - 1);
        connect(AF_UNIX, &path, sizeof path);
        return;
    }
    const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* parsed = nullptr;
    const std::string port = std::to_string(address.server.port);
    if (const int error = ::getaddrinfo(address.numeric.c_str(), port.c_str(), &hints, &parsed); error != 0)
        throw Failure{::gai_strerror(error)};
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner{parsed, ::freeaddrinfo};
    connect(parsed->ai_family, parsed->ai_addr, parsed->ai_addrlen);
    const int on = 1;
    ::setsockopt(fd(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (endpoint.uses_tls) start_tls(endpoint.ca_file, address);
}

// A pending poll keeps the socket alive past close().
RedisStream::~RedisStream() { ::shutdown(fd(), SHUT_RDWR); }

void RedisStream::connect(int family, const void* address, std::size_t size) {
    socket_ = Descriptor{::socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    if (!socket_) throw Failure{unreachable(errno).text};
    const int result = ::connect(fd(), static_cast<const sockaddr*>(address), static_cast<socklen_t>(size));
    if (result != 0 && errno != EINPROGRESS) throw Failure{unreachable(errno).text};
}

void RedisStream::start_tls(const std::string& ca_file, const ServerAddress& address) {
    tls_.reset(::SSL_new(redis_tls_context(ca_file).get()));
    ensure(tls_ != nullptr && ::SSL_set_fd(tls_.get(), fd()) == 1);
    ::SSL_set_connect_state(tls_.get());
    const std::string& host = address.server.host;
    if (::X509_VERIFY_PARAM_set1_ip_asc(::SSL_get0_param(tls_.get()), host.c_str()) == 1) return;
    // A certificate's names never end in the dot of a fully qualified name.
    const std::string name = host.substr(0, host.find_last_not_of('.') + 1);
    if (name.empty() || ::SSL_set1_host(tls_.get(), name.c_str()) != 1)
        throw Failure{"no certificate can be for that name. Correct redis.url."};
    SSL_set_tlsext_host_name(tls_.get(), name.c_str());
}

RedisStream::Transfer RedisStream::read(std::span<char, read_size> buffer) {
    if (!tls_) return socket_result(::recv(fd(), buffer.data(), buffer.size(), 0));
    ::ERR_clear_error();
    return tls_result(::SSL_read(tls_.get(), buffer.data(), static_cast<int>(buffer.size())));
}

RedisStream::Transfer RedisStream::write(std::string_view bytes) {
    if (!tls_) return socket_result(::send(fd(), bytes.data(), bytes.size(), 0));
    ::ERR_clear_error();
    return tls_result(
        ::SSL_write(tls_.get(), bytes.data(), static_cast<int>(std::min(bytes.size(), read_size))));
}

bool RedisStream::awaits_handshake() const { return tls_ && SSL_want_read(tls_.get()); }

RedisStream::Transfer RedisStream::tls_result(int result) const {
    const int socket_error = errno;
    switch (::SSL_get_error(tls_.get(), result)) {
        case SSL_ERROR_NONE: return result;
        case SSL_ERROR_WANT_READ:
        case SSL_ERROR_WANT_WRITE: return 0;
        case SSL_ERROR_ZERO_RETURN: return tl::unexpected{unreachable(0)};
        case SSL_ERROR_SYSCALL: return tl::unexpected{unreachable(socket_error)};
        default: break;
    }
    const char* reason = ::ERR_reason_error_string(::ERR_peek_error());
    // The gate's own TLS shares this thread's queue of errors.
    ::ERR_clear_error();
    if (const long verdict = ::SSL_get_verify_result(tls_.get()); verdict != X509_V_OK) {
        return tl::unexpected{RedisProblem{
            fmt::format("its certificate cannot be trusted ({}). The certificate must be for that name, and "
                        "signed by an authority that the system or redis.ca_file has.",
                        ::X509_verify_cert_error_string(verdict)),
            true, RedisState::unreachable}};
    }
    return tl::unexpected{RedisProblem{
        fmt::format("TLS failed ({}). Check that this is its tls-port, and that it has tls-auth-clients no.",
                    reason != nullptr ? reason : "no reason was given")}};
}

}  // namespace ringside
