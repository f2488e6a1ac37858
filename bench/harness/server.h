#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "base/bytes.h"
#include "bench/harness/cpu.h"

/// What the relay benchmark needs from a server. To add one, write its adapter and list it in
/// relay_bench.cpp.
namespace ringside::bench {

struct Workload {
    unsigned clients = 2000;
    unsigned room_size = 20;
    unsigned message_bytes = 16;
    /// Messages a second from each client.
    double rate = 10;
    /// Zero asks the server to send at once.
    unsigned tick_ms = 50;
    double warm_up_s = 2;
    double window_s = 10;
    /// Ringside's processes.
    unsigned gates = 1;
    unsigned room_processes = 1;
};

/// One client's end of a server's protocol, with no socket. It joins a room by itself, and throws a
/// Failure when the server refuses or drops it.
class Protocol {
public:
    virtual ~Protocol() = default;

    /// Empty until it is in a room. The same for all of that room's members.
    [[nodiscard]] virtual std::optional<std::uint64_t> room() const = 0;
    virtual void send(Bytes message, TimePoint now) = 0;
    /// Appends the members' messages that `bytes` complete to `messages`, bare and end to end.
    virtual void receive(Bytes bytes, TimePoint now, Buffer& messages) = 0;
    /// Called now and then, for heartbeats and retries.
    virtual void advance(TimePoint /*now*/) {}

    [[nodiscard]] virtual Bytes output() const = 0;
    virtual void written(std::size_t count) = 0;
};

/// Runs on the server's core and listens on 127.0.0.1, from its construction to its destruction.
class Server {
public:
    virtual ~Server() = default;

    [[nodiscard]] virtual std::uint16_t port() const = 0;
    [[nodiscard]] virtual std::vector<RoleProcess> processes() const = 0;
    /// Where its processes keep the memory that they share, if they do.
    [[nodiscard]] virtual std::optional<std::filesystem::path> segment_folder() const { return std::nullopt; }
    /// Clients connect in the order of `index`.
    [[nodiscard]] virtual std::unique_ptr<Protocol> make_client(unsigned index, TimePoint now) const = 0;
};

std::unique_ptr<Server> start_floor(const Workload& workload);
std::unique_ptr<Server> start_ringside(const Workload& workload);
std::unique_ptr<Server> start_colyseus(const Workload& workload);
std::unique_ptr<Server> start_nats(const Workload& workload);

using StartServer = std::unique_ptr<Server> (*)(const Workload&);

}  // namespace ringside::bench
