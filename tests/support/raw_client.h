#pragma once

#include "support/test_host.h"
#include "wire/frame.h"

namespace ringside::test {

/// A bare socket to a host, for what the client library would never send.
class RawClient {
public:
    /// `receive_buffer_bytes`, unless 0, shrinks the socket's buffer.
    explicit RawClient(const TestHost& host, int receive_buffer_bytes = 0);

    /// False once the server has closed the connection.
    bool write(Bytes bytes);

    template <class Native>
    bool send(const Native& message, std::uint32_t request = 0, std::uint16_t copy = 0) {
        return write(frames_.build(message, request, copy));
    }

    /// Skips frames of other types. Throws when the connection ends or the deadline passes.
    template <class Native>
    Native expect() {
        constexpr auto type = wire::ServerMessageTraits<typename Native::TableType>::enum_value;
        return *static_cast<Native*>(await(type).message.value);
    }

    /// The request that the latest frame from `expect` answers.
    [[nodiscard]] std::uint32_t last_request() const { return last_.request; }

    /// Reads to the end of the stream. False if that does not come in time.
    bool is_closed();

    void greet() { send(wire::HelloT{.version = protocol_version}); }
    wire::LoggedInT log_in(const std::string& name);
    /// Queues and enters, with request ids 2 and 3.
    wire::EnteredT play(const std::string& mode);

private:
    const wire::ServerFrameT& await(wire::ServerMessage type);
    bool read_frame();
    bool read_exactly(std::size_t size);

    Descriptor socket_;
    FrameBuilder frames_;
    Buffer read_;
    wire::ServerFrameT last_;
    bool closed_ = false;
};

}  // namespace ringside::test
