#pragma once

#include <ringside/client_session.h>
#include <sys/socket.h>

#include <array>
#include <functional>
#include <vector>

#include "base/descriptor.h"
#include "base/time.h"

namespace ringside::client {

struct SocketAddress {
    sockaddr_storage storage{};
    socklen_t size = 0;
};

/// Every address of HOST:PORT. Throws a Failure when there is none.
std::vector<SocketAddress> resolve(std::string_view server);

/// How links reach a server. Many may share one.
struct Route {
    std::vector<SocketAddress> addresses;
    /// Sees each new socket before it connects, with its link's tag. False, with errno set, fails the try.
    std::function<bool(int socket, const SocketAddress& server, std::uint32_t tag)> prepare;
};

/// Memory for one read, placed so that the first frame's body is aligned and needs no copy.
class ReadBuffer {
public:
    std::span<std::uint8_t> space() { return std::span{bytes_}.subspan(4); }

private:
    alignas(8) std::array<std::uint8_t, std::size_t{64} * 1024> bytes_{};
};

/// Drives a session over a non-blocking POSIX socket. The session and the route must outlive it.
class SocketLink {
public:
    SocketLink(ClientSession& session, const Route& route, std::uint32_t tag = 0)
        : session_(&session), route_(&route), tag_(tag) {}

    /// Opens, closes and writes as the session wishes.
    void flush(TimePoint now);

    /// Reads once, and returns how many bytes came. Take all events before `buffer` is used again.
    std::size_t read(ReadBuffer& buffer, TimePoint now);

    /// The session's next event, after what the session wrote for it has gone to the socket.
    std::optional<Event> next_event(TimePoint now);

    /// Negative without a connection.
    [[nodiscard]] int descriptor() const { return socket_.get(); }

private:
    bool dial();
    bool write();
    void fail(int error, TimePoint now);

    ClientSession* session_;
    const Route* route_;
    Descriptor socket_;
    std::uint32_t tag_;
    std::uint32_t connection_ = 0;
    /// The address in use, and how many others this connection may still try.
    std::size_t address_ = 0;
    std::size_t spare_addresses_ = 0;
};

}  // namespace ringside::client
