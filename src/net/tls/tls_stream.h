#pragma once

#include "base/bytes.h"
#include "net/tls/tls_identity.h"

namespace ringside {

/// A server's end of one TLS connection. It touches no socket: OpenSSL reads the caller's bytes and writes
/// to the caller's buffer.
class TlsStream {
public:
    /// Limits the input that waits for a handshake, and OpenSSL's own output to a client that does not read.
    static constexpr std::size_t max_held_bytes = std::size_t{128} * 1024;

    TlsStream() = default;
    TlsStream(const TlsStream&) = delete;
    TlsStream& operator=(const TlsStream&) = delete;

    /// Keeps bytes for `shake_hands`, which is costly and so has to wait its turn.
    void hold(Bytes input);

    /// Goes as far as the held bytes allow. Returns those that follow the handshake.
    Buffer shake_hands(SSL_CTX& context);

    /// Consumes from `input`, and returns the next plain bytes, in `space`. Empty when there are no more.
    Bytes read(Bytes& input, std::span<std::uint8_t> space);

    /// Appends OpenSSL's own output, and then `plain` in as few records as will hold it.
    void seal(Bytes plain, Buffer& output);

    /// Does nothing the second time.
    void append_close_notify(Buffer& output);

    /// True if `input` is the client's first bytes and is not TLS, whose first byte is always 22.
    [[nodiscard]] bool is_other_protocol(Bytes input) const {
        return !ssl_ && held_.empty() && input[0] != 22;
    }
    [[nodiscard]] bool is_waiting() const { return !held_.empty(); }
    [[nodiscard]] bool is_handshaking() const { return state_ == State::handshaking; }
    /// Nothing more will be read.
    [[nodiscard]] bool is_closed() const { return state_ == State::write_only || state_ == State::closed; }
    [[nodiscard]] bool has_output() const { return !own_output_.empty(); }

private:
    enum class State : std::uint8_t { handshaking, open, write_only, closed };

    BIO* new_bio();
    void note_result(int result);
    void stop_reading() { state_ = can_write() ? State::write_only : State::closed; }
    [[nodiscard]] bool can_write() const { return state_ == State::open || state_ == State::write_only; }

    Owned<SSL> ssl_{nullptr, nullptr};
    State state_ = State::handshaking;
    /// Where OpenSSL reads and writes during a call.
    Bytes input_;
    Buffer* output_ = &own_output_;
    Buffer own_output_;
    Buffer held_;
};

}  // namespace ringside
