#include "gate/tcp_transport.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <system_error>

#include "base/error.h"
#include "base/log.h"

namespace ringside {
namespace {

constexpr Duration linger = 2s;
constexpr Duration accept_pause = 100ms;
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

void set_tcp_option(const Descriptor& socket, int name, int value) {
    if (::setsockopt(socket.get(), IPPROTO_TCP, name, &value, sizeof value) != 0)
        fail_with_errno("setsockopt");
}

void turn_away(const Descriptor& socket, Bytes refusal) {
    ::send(socket.get(), refusal.data(), refusal.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    // Closing with its greeting unread would send a reset, which can overtake the refusal.
    std::array<char, 1024> unread{};
    ::recv(socket.get(), unread.data(), unread.size(), MSG_DONTWAIT);
}

}  // namespace

TcpTransport::TcpTransport(EventLoop& loop, Descriptor listener)
    : loop_(loop),
      listening_(std::move(listener)),
      accepted_(loop.add_handler([this](std::uint64_t, const io_uring_cqe& done) { on_accepted(done); })),
      received_(loop.add_handler(
          [this](std::uint64_t slot, const io_uring_cqe& done) { on_received(sockets_[slot], done); })),
      sent_(loop.add_handler(
          [this](std::uint64_t slot, const io_uring_cqe& done) { on_sent(sockets_[slot], done.res); })) {
    // Accepted sockets inherit these. The last two bound what a client that never reads can hold in
    // the kernel, and for how long.
    set_tcp_option(listening_, TCP_NODELAY, 1);
    set_tcp_option(listening_, TCP_NOTSENT_LOWAT, 64 * 1024);
    set_tcp_option(listening_, TCP_USER_TIMEOUT, 30'000);
    sockets_.reserve(slots_per_gate);
}

void TcpTransport::start(TransportListener& listener) {
    listener_ = &listener;
    accept_at_ = loop_.now();
}

void TcpTransport::accept() {
    accept_at_ = never;
    has_freed_descriptor_ = false;
    loop_.prepare(accepted_, 0, [&](io_uring_sqe* entry) {
        io_uring_prep_multishot_accept(entry, listening_.get(), nullptr, nullptr, SOCK_CLOEXEC);
    });
}

void TcpTransport::on_accepted(const io_uring_cqe& completion) {
    if (completion.res >= 0) admit(Descriptor{completion.res});
    if ((completion.flags & IORING_CQE_F_MORE) != 0) return;
    accept_at_ = loop_.now();
    if (completion.res >= 0) return;

    const bool has_run_out = completion.res == -EMFILE || completion.res == -ENFILE;
    if (has_run_out && reserve_.release()) {
        log::warning("out of file descriptors, so newcomers are refused. Raise the limit on open files");
    } else if (!has_run_out || !has_freed_descriptor_) {
        accept_at_ += accept_pause;
        log::warning("cannot accept a connection: {}", std::generic_category().message(-completion.res));
    }
}

void TcpTransport::admit(Descriptor fd) {
    sockaddr_storage peer{};
    socklen_t size = sizeof peer;
    const bool is_connected = ::getpeername(fd.get(), reinterpret_cast<sockaddr*>(&peer), &size) == 0;
    const ConnectionId id =
        is_connected && reserve_.refill() ? listener_->on_connected(origin_of(peer)) : ConnectionId::none;
    if (id == ConnectionId::none) {
        has_freed_descriptor_ = true;
        return turn_away(fd, listener_->refusal());
    }
    if (slot_of(id) >= sockets_.size()) sockets_.resize(slot_of(id) + 1);
    receive(socket_of(id) = Socket{.fd = std::move(fd), .id = id});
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
            listener_->on_bytes(socket.id, bytes);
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

void TcpTransport::close(ConnectionId connection, Bytes last_words) {
    Socket& socket = socket_of(connection);
    if (socket.state != State::open) return;
    queue(socket, last_words);
    socket.state = State::lingering;
    lingering_.push_back({connection, loop_.now() + linger});
}

void TcpTransport::queue(Socket& socket, Bytes bytes) {
    if (socket.queued.capacity() == 0 && !spare_buffers_.empty()) {
        socket.queued = std::move(spare_buffers_.back());
        spare_buffers_.pop_back();
    }
    append(socket.queued, bytes);
    total_queued_ += bytes.size();
    mark_dirty(socket);
}

void TcpTransport::mark_dirty(Socket& socket) {
    if (!std::exchange(socket.is_dirty, true)) dirty_.push_back(socket.id);
}

TimePoint TcpTransport::flush() {
    for (; !lingering_.empty() && lingering_.front().until <= loop_.now(); lingering_.pop_front()) {
        if (Socket& socket = socket_of(lingering_.front().id); socket.id == lingering_.front().id)
            end(socket);
    }
    if (accept_at_ <= loop_.now()) accept();

    for (const ConnectionId id : dirty_) {
        Socket& socket = socket_of(id);
        socket.is_dirty = false;
        if (socket.id != id || socket.state == State::ending || !socket.sending.empty()) continue;
        if (!socket.queued.empty()) {
            socket.sending.swap(socket.queued);
            send(socket);
        } else if (socket.state == State::lingering) {
            ::shutdown(socket.fd.get(), SHUT_WR);
        }
    }
    dirty_.clear();
    return std::min(accept_at_, lingering_.empty() ? never : lingering_.front().until);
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
    if (!socket.queued.empty() || socket.state == State::lingering) mark_dirty(socket);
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
