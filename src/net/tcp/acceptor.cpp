#include "net/tcp/acceptor.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <system_error>

#include "base/error.h"
#include "base/log.h"

namespace ringside {
namespace {

constexpr Duration accept_pause = 100ms;

void set_tcp_option(const Descriptor& socket, int name, int value) {
    if (::setsockopt(socket.get(), IPPROTO_TCP, name, &value, sizeof value) != 0)
        fail_with_errno("setsockopt");
}

}  // namespace

Acceptor::Acceptor(EventLoop& loop, Descriptor listening, DescriptorReserve& reserve, Settings settings,
                   Admit admit)
    : loop_(loop),
      listening_(std::move(listening)),
      reserve_(reserve),
      settings_(std::move(settings)),
      admit_(std::move(admit)),
      accepted_(loop.add_handler([this](std::uint64_t, const io_uring_cqe& done) { on_accepted(done); })),
      readable_(loop.add_handler([this](std::uint64_t arrival, const io_uring_cqe&) {
          if (const auto entry = unnamed_.find(arrival); entry != unnamed_.end()) read_header(entry);
      })) {
    // Accepted sockets inherit these. The last two bound what a client that never reads can hold in
    // the kernel, and for how long.
    set_tcp_option(listening_, TCP_NODELAY, 1);
    set_tcp_option(listening_, TCP_NOTSENT_LOWAT, 64 * 1024);
    set_tcp_option(listening_, TCP_USER_TIMEOUT, 30'000);
}

TimePoint Acceptor::flush() {
    while (!unnamed_.empty() && unnamed_.begin()->second.deadline <= loop_.now())
        drop_oldest(settings_.without_proxy_header);
    if (accept_at_ <= loop_.now()) {
        accept_at_ = never;
        has_freed_descriptor_ = false;
        loop_.prepare(accepted_, 0, [&](io_uring_sqe* entry) {
            io_uring_prep_multishot_accept(entry, listening_.get(), nullptr, nullptr, SOCK_CLOEXEC);
        });
    }
    return std::min(accept_at_, unnamed_.empty() ? never : unnamed_.begin()->second.deadline);
}

void Acceptor::on_accepted(const io_uring_cqe& completion) {
    if (completion.res >= 0) greet(Descriptor{completion.res});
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

void Acceptor::greet(Descriptor socket) {
    sockaddr_storage peer{};
    socklen_t size = sizeof peer;
    if (::getpeername(socket.get(), reinterpret_cast<sockaddr*>(&peer), &size) != 0 || !reserve_.refill())
        return turn_away(std::move(socket), settings_.when_full);
    if (!settings_.proxy_timeout) return offer(std::move(socket), origin_of(peer), {});

    if (unnamed_.size() == max_unnamed) drop_oldest(settings_.when_full);
    Unnamed unnamed{std::move(socket), origin_of(peer), loop_.now() + *settings_.proxy_timeout};
    read_header(unnamed_.emplace(++arrivals_, std::move(unnamed)).first);
}

void Acceptor::read_header(UnnamedByAge::iterator entry) {
    Unnamed& unnamed = entry->second;
    std::array<std::uint8_t, ProxyHeader::max_bytes> space{};
    const ssize_t count =
        ::recv(unnamed.socket.get(), space.data(), space.size() - unnamed.received.size(), MSG_DONTWAIT);
    const bool is_alive = count > 0 || (count < 0 && errno == EAGAIN);
    if (count > 0) append(unnamed.received, Bytes{space}.first(count));

    const ProxyHeader header = ProxyHeader::parse(unnamed.received);
    if (header.status == ProxyHeader::Status::partial && is_alive) {
        return loop_.prepare(readable_, entry->first, [&](io_uring_sqe* poll) {
            io_uring_prep_poll_add(poll, unnamed.socket.get(), POLLIN);
        });
    }
    if (header.status == ProxyHeader::Status::whole) {
        offer(std::move(unnamed.socket), header.source.value_or(unnamed.proxy),
              Bytes{unnamed.received}.subspan(header.size));
    } else {
        turn_away(std::move(unnamed.socket), settings_.without_proxy_header);
    }
    unnamed_.erase(entry);
}

void Acceptor::drop_oldest(Bytes refusal) {
    auto oldest = unnamed_.extract(unnamed_.begin());
    // Its poll would keep the socket open.
    loop_.cancel(readable_, oldest.key());
    turn_away(std::move(oldest.mapped().socket), refusal);
}

void Acceptor::offer(Descriptor socket, Origin origin, Bytes early) {
    admit_(socket, origin, early);
    if (socket) turn_away(std::move(socket), settings_.when_full);
}

void Acceptor::turn_away(Descriptor socket, Bytes refusal) {
    has_freed_descriptor_ = true;
    ::send(socket.get(), refusal.data(), refusal.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    // Closing with its greeting unread would send a reset, which can overtake the refusal.
    std::array<char, 4096> unread{};
    ::recv(socket.get(), unread.data(), unread.size(), MSG_DONTWAIT);
}

}  // namespace ringside
