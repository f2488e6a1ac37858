#pragma once

#include <map>

#include "io/event_loop.h"
#include "net/proxy/proxy_header.h"
#include "net/tcp/descriptor_reserve.h"

namespace ringside {

/// Accepts one port's connections, and finds out where each is from.
class Acceptor {
public:
    /// Connections that have yet to send their PROXY header. Past this, the oldest is dropped.
    static constexpr std::size_t max_unnamed = 1024;

    struct Settings {
        /// How long a PROXY header may take. Empty when none is expected.
        std::optional<Duration> proxy_timeout;
        /// Last words, in the port's own protocol.
        Buffer when_full;
        Buffer without_proxy_header;
    };

    /// Takes the socket, or leaves it to be refused. `early` came with a PROXY header.
    using Admit = std::function<void(Descriptor& socket, Origin origin, Bytes early)>;

    Acceptor(EventLoop& loop, Descriptor listening, DescriptorReserve& reserve, Settings settings,
             Admit admit);
    Acceptor(const Acceptor&) = delete;
    Acceptor& operator=(const Acceptor&) = delete;
    ~Acceptor() = default;

    /// Ends a turn. Returns when it is next due.
    TimePoint flush();

private:
    struct Unnamed {
        Descriptor socket;
        Origin proxy;
        TimePoint deadline;
        Buffer received;
    };
    using UnnamedByAge = std::map<std::uint64_t, Unnamed>;

    void on_accepted(const io_uring_cqe& completion);
    void greet(Descriptor socket);
    void read_header(UnnamedByAge::iterator entry);
    void drop_oldest(Bytes refusal);
    void offer(Descriptor socket, Origin origin, Bytes early);
    void turn_away(Descriptor socket, Bytes refusal);

    EventLoop& loop_;
    Descriptor listening_;
    DescriptorReserve& reserve_;
    Settings settings_;
    Admit admit_;
    EventLoop::HandlerId accepted_;
    EventLoop::HandlerId readable_;
    TimePoint accept_at_;
    /// A descriptor has been freed since accepting last began.
    bool has_freed_descriptor_ = false;
    UnnamedByAge unnamed_;
    std::uint64_t arrivals_ = 0;
};

}  // namespace ringside
