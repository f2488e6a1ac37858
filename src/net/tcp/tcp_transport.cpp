#include "net/tcp/tcp_transport.h"

#include <algorithm>

namespace ringside {
namespace {

constexpr Duration linger = 2s;
constexpr Duration longest_download = 2min;
// About a millisecond of work. Inputs and rings are read in between, and sockets that wait go on gathering.
constexpr std::size_t sends_per_flush = 192;
constexpr std::size_t max_spare_buffers = 4096;
constexpr std::size_t max_spare_capacity = std::size_t{8} * 1024;

/// A client is too slow past any of these: when it has this much unread, the whole gate has that much,
/// and its socket has taken nothing for so long. A burst alone must not cut off a client that reads.
struct Backlog {
    std::size_t own_bytes;
    std::size_t gate_bytes;
    Duration stall;
};
constexpr std::size_t mib = std::size_t{1} << 20;
constexpr std::size_t least_backlog_bytes = std::size_t{16} * 1024;
constexpr std::array backlog_limits{Backlog{mib, 0, 2s}, Backlog{16 * mib, 0, 0s},
                                    Backlog{least_backlog_bytes, 128 * mib, 2s}, Backlog{mib, 256 * mib, 0s},
                                    Backlog{least_backlog_bytes, 512 * mib, 0s}};

}  // namespace

TcpTransport::TcpTransport(EventLoop& loop, Layers layers)
    : loop_(loop),
      layers_(layers),
      received_(loop.add_handler(
          [this](std::uint64_t slot, const io_uring_cqe& done) { on_received(sockets_[slot], done); })),
      sent_(loop.add_handler(
          [this](std::uint64_t slot, const io_uring_cqe& done) { on_sent(sockets_[slot], done.res); })) {
    sockets_.reserve(slots_per_gate);
}

void TcpTransport::start(TransportListener& listener, Descriptor tcp, Descriptor websocket) {
    listener_ = &listener;
    listen(std::move(tcp), false);
    if (websocket) listen(std::move(websocket), true);
}

void TcpTransport::admit(Descriptor& fd, bool is_web, Origin origin, Bytes early) {
    const ConnectionId id = listener_->on_connected(origin);
    if (id == ConnectionId::none) return;
    if (slot_of(id) >= sockets_.size()) sockets_.resize(slot_of(id) + 1);
    Socket& socket = socket_of(id) = Socket{.fd = std::move(fd), .id = id};
    if (layers_.tls != nullptr) socket.tls = std::make_unique<TlsStream>();
    if (is_web) socket.web = std::make_unique<WebStream>(layers_.files);
    receive(socket);
    if (!early.empty()) take(socket, early);
}

void TcpTransport::receive(Socket& socket) {
    if (socket.receiving || !socket.wants_bytes || socket.state == State::ending) return;
    socket.receiving = true;
    loop_.prepare(received_, slot_of(socket.id),
                  [&](io_uring_sqe* entry) { ReceiveBuffers::prepare_receive(entry, socket.fd.get()); });
}

void TcpTransport::on_received(Socket& socket, const io_uring_cqe& completion) {
    receive_buffers_.consume(completion, [&](Bytes bytes) {
        if (socket.state == State::open) {
            take(socket, bytes);
        } else if (bytes.size() > 512) {
            // A flood is not worth reading to its end.
            set_reading(socket.id, false);
        }
    });
    if ((completion.flags & IORING_CQE_F_MORE) != 0) return;
    socket.receiving = false;
    const bool is_alive = completion.res > 0 || completion.res == -ENOBUFS || completion.res == -ECANCELED;
    if (!is_alive || socket.state == State::ending) return end(socket);
    receive(socket);
}

void TcpTransport::set_reading(ConnectionId connection, bool reading) {
    Socket& socket = socket_of(connection);
    if (std::exchange(socket.wants_bytes, reading) && !reading && socket.receiving) {
        loop_.cancel(received_, slot_of(connection));
    }
    receive(socket);
}

bool TcpTransport::write(ConnectionId connection, Bytes bytes) {
    Socket& socket = socket_of(connection);
    if (const std::size_t unread = socket.queued.size() + socket.sending.size();
        unread > least_backlog_bytes) {
        const Duration stall = socket.sending.empty() ? Duration{} : loop_.now() - socket.sending_since;
        const auto is_passed = [&](const Backlog& limit) {
            return unread > limit.own_bytes && total_queued_ > limit.gate_bytes && stall >= limit.stall;
        };
        if (std::ranges::any_of(backlog_limits, is_passed)) return false;
    }
    if (socket.state == State::open) queue(socket, bytes);
    return true;
}

void TcpTransport::close(ConnectionId connection, Bytes final_frame) {
    Socket& socket = socket_of(connection);
    if (socket.state != State::open) return;
    queue(socket, final_frame);
    if (socket.web) socket.web->close();
    socket.state = State::lingering;
    lingering_.push_back({.id = connection, .until = loop_.now() + linger, .began = loop_.now()});
}

void TcpTransport::queue(Socket& socket, Bytes bytes) {
    borrow(socket.queued);
    if (socket.web && socket.queued.empty() && !bytes.empty()) {
        socket.queued.resize(WebSocket::max_header_bytes);
        total_queued_ += WebSocket::max_header_bytes;
    }
    append(socket.queued, bytes);
    total_queued_ += bytes.size();
    mark_dirty(socket);
}

void TcpTransport::mark_dirty(Socket& socket) {
    if (std::exchange(socket.is_dirty, true)) return;
    if (dirty_.full()) dirty_.set_capacity(std::max(2 * dirty_.size(), sends_per_flush));
    dirty_.push_back({socket.id, loop_.now()});
}

TimePoint TcpTransport::flush() {
    end_lingering();
    TimePoint due = shake_hands();
    for (Acceptor& acceptor : acceptors_) due = std::min(due, acceptor.flush());

    for (std::size_t left = std::min(dirty_.size(), sends_per_flush); left > 0; --left) {
        const ConnectionId id = dirty_.front().id;
        dirty_.pop_front();
        Socket& socket = socket_of(id);
        socket.is_dirty = false;
        if (socket.id != id || socket.state == State::ending || !socket.sending.empty()) continue;
        seal(socket);
        if (!socket.sending.empty()) {
            send(socket);
            continue;
        }
        recycle(socket.sending);
        if (socket.state == State::lingering) ::shutdown(socket.fd.get(), SHUT_WR);
    }
    if (!dirty_.empty()) due = std::min(due, dirty_.front().since);
    return std::min(due, lingering_.empty() ? never : lingering_.front().until);
}

void TcpTransport::end_lingering() {
    const TimePoint now = loop_.now();
    for (; !lingering_.empty() && lingering_.front().until <= now; lingering_.pop_front()) {
        const Linger& due = lingering_.front();
        Socket& socket = socket_of(due.id);
        if (socket.id != due.id) continue;
        const bool is_downloading =
            socket.web && socket.web->is_http() && (socket.is_dirty || !socket.sending.empty());
        if (is_downloading && now - due.began < longest_download) {
            lingering_.push_back({.id = due.id, .until = now + linger, .began = due.began});
        } else {
            end(socket);
        }
    }
}

void TcpTransport::send(Socket& socket) {
    socket.sending_since = loop_.now();
    loop_.prepare(sent_, slot_of(socket.id), [&](io_uring_sqe* entry) {
        io_uring_prep_send(entry, socket.fd.get(), socket.sending.data() + socket.sent,
                           socket.sending.size() - socket.sent, MSG_NOSIGNAL);
    });
}

void TcpTransport::on_sent(Socket& socket, int result) {
    const bool goes_on = result > 0 && socket.state != State::ending;
    if (goes_on) socket.sent += result;
    if (goes_on && socket.sent < socket.sending.size()) return send(socket);
    socket.sent = 0;
    recycle(socket.sending);
    if (!goes_on) return end(socket);
    if (socket.has_output() || socket.state == State::lingering) mark_dirty(socket);
}

void TcpTransport::end(Socket& socket) {
    const bool is_busy = socket.receiving || !socket.sending.empty();
    // Closing the descriptor would not complete what is pending on it.
    if (std::exchange(socket.state, State::ending) != State::ending && is_busy)
        ::shutdown(socket.fd.get(), SHUT_RDWR);
    if (is_busy) return;
    recycle(socket.queued);
    const ConnectionId id = socket.id;
    socket = {};
    listener_->on_closed(id);
}

void TcpTransport::borrow(Buffer& buffer) {
    if (buffer.capacity() != 0 || spare_buffers_.empty()) return;
    buffer = std::move(spare_buffers_.back());
    spare_buffers_.pop_back();
}

void TcpTransport::recycle(Buffer& buffer) {
    Buffer used = std::exchange(buffer, {});
    total_queued_ -= used.size();
    if (used.capacity() == 0 || used.capacity() > max_spare_capacity ||
        spare_buffers_.size() >= max_spare_buffers) {
        return;
    }
    used.clear();
    spare_buffers_.push_back(std::move(used));
}

}  // namespace ringside
