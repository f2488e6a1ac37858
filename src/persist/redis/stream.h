#pragma once

#include <openssl/types.h>

#include <memory>
#include <span>

#include "base/descriptor.h"
#include "persist/redis/addresses.h"
#include "persist/redis/problem.h"

namespace ringside {

/// A socket to Redis that never blocks: unix, TCP, or TCP with TLS.
class RedisStream {
public:
    /// The number of bytes moved, which is 0 when the socket is not ready. An error ends the stream.
    using Transfer = tl::expected<std::size_t, RedisProblem>;

    /// A read of this size takes a whole TLS record, so OpenSSL buffers no input that a poll would miss.
    static constexpr std::size_t read_size = 16'384;

    /// Starts to connect, and may be written to at once. A unix socket needs no `address`. Throws a Failure.
    RedisStream(const RedisEndpoint& endpoint, const ServerAddress& address);
    RedisStream(const RedisStream&) = delete;
    RedisStream& operator=(const RedisStream&) = delete;
    ~RedisStream();

    Transfer read(std::span<char, read_size> buffer);
    Transfer write(std::string_view bytes);

    [[nodiscard]] int fd() const { return socket_.get(); }
    /// TLS can write no more until the server has answered its handshake.
    [[nodiscard]] bool awaits_handshake() const;

private:
    void connect(int family, const void* address, std::size_t size);
    void start_tls(const std::string& ca_file, const ServerAddress& address);
    [[nodiscard]] Transfer tls_result(int result) const;

    Descriptor socket_;
    std::unique_ptr<SSL, void (*)(SSL*)> tls_;
};

}  // namespace ringside
