#pragma once

#include <deque>

#include "base/bytes.h"
#include "base/connection_id.h"
#include "base/descriptor.h"
#include "gate/descriptor_reserve.h"
#include "gate/transport.h"
#include "io/receive_buffers.h"

namespace ringside {

/// A gate's sockets on io_uring. All that is written to one in a turn leaves in one send.
class TcpTransport final : public Transport {
public:
    TcpTransport(EventLoop& loop, Descriptor listener);
    TcpTransport(const TcpTransport&) = delete;
    TcpTransport& operator=(const TcpTransport&) = delete;
    ~TcpTransport() = default;

    /// Accepting begins at the next `flush`.
    void start(TransportListener& listener);

    /// Ends a turn. Returns when it is next due.
    TimePoint flush();

    bool write(ConnectionId connection, Bytes bytes) override;
    void set_reading(ConnectionId connection, bool reading) override;
    void close(ConnectionId connection, Bytes last_words) override;

private:
    enum class State : std::uint8_t {
        open,
        /// Sends its last bytes, then waits for the client to hang up: closing at once could reset them away.
        lingering,
        /// Shut down, and waits for the kernel's last completions.
        ending,
    };

    struct Socket {
        Descriptor fd;
        ConnectionId id = ConnectionId::none;
        State state = State::open;
        bool wants_bytes = true;
        bool receiving = false;
        bool is_dirty = false;
        std::uint32_t sent = 0;
        Buffer queued;
        /// The kernel reads this until the send completes. One at a time, since two could interleave.
        Buffer sending;
        TimePoint sending_since;
    };

    struct Linger {
        ConnectionId id;
        TimePoint until;
    };

    Socket& socket_of(ConnectionId id) { return sockets_[slot_of(id)]; }

    void accept();
    void receive(Socket& socket);
    void send(Socket& socket);
    void on_accepted(const io_uring_cqe& completion);
    void admit(Descriptor fd);
    void on_received(Socket& socket, const io_uring_cqe& completion);
    void on_sent(Socket& socket, int result);
    void queue(Socket& socket, Bytes bytes);
    void mark_dirty(Socket& socket);
    void end(Socket& socket);
    void recycle(Buffer& buffer);

    EventLoop& loop_;
    Descriptor listening_;
    TransportListener* listener_ = nullptr;
    ReceiveBuffers receive_buffers_{loop_};
    EventLoop::HandlerId accepted_;
    EventLoop::HandlerId received_;
    EventLoop::HandlerId sent_;
    TimePoint accept_at_ = never;
    DescriptorReserve reserve_;
    /// A descriptor has been freed since accepting last began.
    bool has_freed_descriptor_ = false;

    std::vector<Socket> sockets_;
    std::vector<ConnectionId> dirty_;
    std::deque<Linger> lingering_;
    /// Only a socket with something to send holds a buffer.
    std::vector<Buffer> spare_buffers_;
    std::size_t total_queued_ = 0;
};

}  // namespace ringside
