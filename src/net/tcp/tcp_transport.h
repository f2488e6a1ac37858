#pragma once

#include <boost/circular_buffer.hpp>
#include <deque>

#include "base/bytes.h"
#include "base/descriptor.h"
#include "io/receive_buffers.h"
#include "net/tcp/acceptor.h"
#include "net/tls/tls_server.h"
#include "net/tls/tls_stream.h"
#include "net/transport.h"
#include "net/websocket/web_stream.h"
#include "wire/connection_id.h"

namespace ringside {

/// A gate's sockets on io_uring. All that is written to one before its turn comes leaves in one send.
class TcpTransport final : public Transport {
public:
    struct Layers {
        /// Null for plain bytes.
        TlsServer* tls = nullptr;
        const WebFiles& files;
        /// How long a PROXY header may take. Empty when none is expected.
        std::optional<Duration> proxy_timeout;
    };

    TcpTransport(EventLoop& loop, Layers layers);
    TcpTransport(const TcpTransport&) = delete;
    TcpTransport& operator=(const TcpTransport&) = delete;
    ~TcpTransport() = default;

    /// Accepting begins at the next `flush`. `websocket` may be empty.
    void start(TransportListener& listener, Descriptor tcp, Descriptor websocket);

    /// Ends a turn. Returns when it is next due.
    TimePoint flush();

    bool write(ConnectionId connection, Bytes bytes) override;
    void set_reading(ConnectionId connection, bool reading) override;
    void close(ConnectionId connection, Bytes final_frame) override;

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
        std::unique_ptr<TlsStream> tls;
        std::unique_ptr<WebStream> web;

        [[nodiscard]] bool has_output() const {
            return !queued.empty() || (web && web->has_output()) || (tls && tls->has_output());
        }
    };

    struct Dirty {
        ConnectionId id;
        TimePoint since;
    };

    struct Linger {
        ConnectionId id;
        TimePoint until;
        TimePoint began;
    };

    /// Room for a TLS record's plain bytes, placed so that the first frame's body is aligned.
    struct Scratch {
        alignas(8) std::array<std::uint8_t, 4 + std::size_t{16} * 1024> bytes;

        std::span<std::uint8_t> space() { return std::span{bytes}.subspan(4); }
    };

    Socket& socket_of(ConnectionId id) { return sockets_[slot_of(id)]; }

    void listen(Descriptor listening, bool is_web);
    void admit(Descriptor& fd, bool is_web, Origin origin, Bytes early);
    void receive(Socket& socket);
    void send(Socket& socket);
    void on_received(Socket& socket, const io_uring_cqe& completion);
    void on_sent(Socket& socket, int result);
    void queue(Socket& socket, Bytes bytes);
    void mark_dirty(Socket& socket);
    void end(Socket& socket);
    void end_lingering();
    void borrow(Buffer& buffer);
    void recycle(Buffer& buffer);

    void take(Socket& socket, Bytes bytes);
    void take_records(Socket& socket, Bytes bytes);
    void take_plain(Socket& socket, Bytes bytes);
    /// Spends a bounded time on the TLS handshakes that wait. Returns when it is next due.
    TimePoint shake_hands();
    /// Makes what is queued, and what the layers have to say, into what is sent.
    void seal(Socket& socket);

    EventLoop& loop_;
    Layers layers_;
    TransportListener* listener_ = nullptr;
    ReceiveBuffers receive_buffers_{loop_};
    EventLoop::HandlerId received_;
    EventLoop::HandlerId sent_;
    DescriptorReserve reserve_;
    std::deque<Acceptor> acceptors_;
    std::unique_ptr<Scratch> decrypted_ = std::make_unique<Scratch>();
    std::unique_ptr<Scratch> unmasked_ = std::make_unique<Scratch>();

    std::vector<Socket> sockets_;
    boost::circular_buffer<Dirty> dirty_;
    std::deque<Linger> lingering_;
    std::deque<ConnectionId> handshakes_;
    /// Only a socket with something to send holds a buffer.
    std::vector<Buffer> spare_buffers_;
    std::size_t total_queued_ = 0;
};

}  // namespace ringside
