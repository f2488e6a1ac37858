#pragma once

#include <ringside/client_session.h>
#include <sys/socket.h>

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "base/descriptor.h"
#include "base/time.h"
#include "client/layer.h"

namespace ringside::client {

struct SocketAddress {
    sockaddr_storage storage{};
    socklen_t size = 0;
};

/// How links reach a server. Many may share one.
struct Route {
    std::vector<SocketAddress> addresses;
    /// Sees each new socket before it connects, with its link's tag. False, with errno set, fails the try.
    std::function<bool(int socket, const SocketAddress& server, std::uint32_t tag)> prepare;
    /// Each makes one layer of a new connection. The first is nearest the socket.
    std::vector<std::function<std::unique_ptr<Layer>()>> layers;
    bool is_websocket = false;
    /// The other hosts of a cluster, each looked up once. They get the same layers, and so must have a
    /// certificate for the same name.
    mutable std::map<std::string, std::vector<SocketAddress>> other_hosts;
};

/// To every address of HOST:PORT, with TLS if `settings` ask for it. Throws a Failure when there is none.
Route route_to(std::string_view server, const ClientSettings& settings);

/// Memory for one read, placed so that the first frame's body is aligned and needs no copy.
class ReadBuffer {
public:
    std::span<std::uint8_t> space() { return std::span{bytes_}.subspan(4); }

    /// An empty buffer for a layer's decoded bytes. Neighbouring layers get different memory.
    Buffer& space_of_layer(std::size_t layer) {
        Buffer& space = unwrapped_.at(layer % unwrapped_.size());
        space.clear();
        return space;
    }

private:
    std::array<Buffer, 2> unwrapped_;
    alignas(8) std::array<std::uint8_t, std::size_t{64} * 1024> bytes_{};
};

/// Drives a session over a non-blocking POSIX socket. The session and the route must outlive it.
class SocketLink {
public:
    SocketLink(ClientSession& session, const Route& route, std::uint32_t tag = 0)
        : session_(&session), route_(&route), tag_(tag) {}

    /// Opens or closes the connection as the session asks, and writes the session's output.
    void flush(TimePoint now);

    /// Reads once, and returns how many bytes came. Take all events before `buffer` is used again.
    std::size_t read(ReadBuffer& buffer, TimePoint now);

    /// The session's next event, after what the session wrote for it has gone to the socket.
    std::optional<Event> next_event(TimePoint now);

    /// Negative without a connection.
    [[nodiscard]] int descriptor() const { return socket_.get(); }
    /// `flush` has more to do once the socket is writable.
    [[nodiscard]] bool has_output() const;

private:
    void choose_server();
    bool dial();
    bool write();
    /// Passes the session's output down through the layers that are ready for it.
    void wrap();
    void unwrap(Bytes bytes, ReadBuffer& buffer, TimePoint now);
    void fail(int error, TimePoint now);
    void fail(const std::string& reason, TimePoint now);
    void give_up(const std::string& reason, Buffer& space, TimePoint now);

    ClientSession* session_;
    const Route* route_;
    /// The addresses of the wanted server. Empty if its name is not found.
    std::span<const SocketAddress> addresses_;
    Descriptor socket_;
    std::uint32_t tag_;
    std::uint32_t connection_ = 0;
    /// The address in use, and how many others this connection may still try.
    std::size_t address_ = 0;
    std::size_t spare_addresses_ = 0;
    bool has_ever_connected_ = false;

    std::vector<std::unique_ptr<Layer>> layers_;
    /// The layers' output that the socket has not taken yet, and how many session bytes it contains.
    Buffer wrapped_;
    std::size_t wrapped_session_bytes_ = 0;
};

}  // namespace ringside::client
