#pragma once

#include <openssl/types.h>

#include <memory>

#include "base/bytes.h"

namespace ringside {

/// A server's end of one TLS connection. It touches no socket: OpenSSL reads the caller's bytes and writes
/// to the caller's buffer.
class TlsStream {
public:
    /// Of what waits for a handshake's turn, and of what OpenSSL says by itself to a client that does not
    /// read.
    static constexpr std::size_t max_held_bytes = std::size_t{128} * 1024;

    /// Whether a client that starts with this byte speaks TLS.
    static constexpr bool is_hello(std::uint8_t first) { return first == 22; }

    TlsStream() = default;
    TlsStream(const TlsStream&) = delete;
    TlsStream& operator=(const TlsStream&) = delete;
    ~TlsStream() = default;

    /// Keeps bytes for `shake_hands`, which is costly and so has to wait its turn.
    void hold(Bytes input);

    /// Goes as far as the held bytes allow. Returns those that follow the handshake.
    Buffer shake_hands(SSL_CTX& context);

    /// Consumes from `input`, and returns the next plain bytes, in `space`. Empty when there are no more.
    Bytes read(Bytes& input, std::span<std::uint8_t> space);

    /// Appends what OpenSSL has to say, and then `plain` in as few records as will hold it.
    void seal(Bytes plain, Buffer& output);

    /// Appends the notice that nothing follows, once.
    void say_goodbye(Buffer& output);

    [[nodiscard]] bool is_untouched() const { return !ssl_ && held_.empty(); }
    [[nodiscard]] bool is_waiting() const { return !held_.empty(); }
    [[nodiscard]] bool is_established() const { return is_established_; }
    /// Nothing more will be read.
    [[nodiscard]] bool is_closed() const { return is_closed_; }
    [[nodiscard]] bool has_output() const { return !own_output_.empty(); }

private:
    struct Free {
        void operator()(SSL* ssl) const;
    };

    BIO* new_bio();
    void note_result(int result);

    std::unique_ptr<SSL, Free> ssl_;
    bool is_established_ = false;
    bool can_write_ = false;
    bool is_closed_ = false;
    /// Where OpenSSL reads and writes during a call.
    Bytes input_;
    Buffer* output_ = &own_output_;
    Buffer own_output_;
    Buffer held_;
};

}  // namespace ringside
