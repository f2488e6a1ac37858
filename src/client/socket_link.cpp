#include "client/socket_link.h"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <cerrno>
#include <charconv>
#include <cstring>
#include <system_error>

#include "base/error.h"

namespace ringside::client {
namespace {

/// BSD answers ENOTCONN while it connects, where Linux answers EAGAIN.
bool is_not_ready(int error) { return error == EAGAIN || error == EINTR || error == ENOTCONN; }

bool is_port(std::string_view text) {
    std::uint16_t port = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
    return error == std::errc{} && end == text.data() + text.size() && port != 0;
}

}  // namespace

std::vector<SocketAddress> resolve(std::string_view server) {
    const std::size_t colon = server.rfind(':');
    if (colon == std::string_view::npos || colon == 0 || !is_port(server.substr(colon + 1))) {
        throw Failure{"'" + std::string{server} + "' is not HOST:PORT; write it like 127.0.0.1:7100"};
    }
    std::string host{server.substr(0, colon)};
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    const std::string port{server.substr(colon + 1)};

    addrinfo hints{};
    hints.ai_flags = AI_NUMERICSERV;
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* first = nullptr;
    if (const int error = ::getaddrinfo(host.c_str(), port.c_str(), &hints, &first); error != 0) {
        throw Failure{"cannot find the host '" + host + "': " + ::gai_strerror(error) + "; check its name"};
    }
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner{first, ::freeaddrinfo};
    std::vector<SocketAddress> addresses;
    for (const addrinfo* found = first; found != nullptr; found = found->ai_next) {
        SocketAddress& address = addresses.emplace_back();
        std::memcpy(&address.storage, found->ai_addr, found->ai_addrlen);
        address.size = found->ai_addrlen;
    }
    return addresses;
}

void SocketLink::flush(TimePoint now) {
    while (true) {
        if (const std::uint32_t wanted = session_->wanted_connection(); wanted != connection_) {
            connection_ = wanted;
            socket_ = {};
            spare_addresses_ = route_->addresses.size() - 1;
        }
        if (connection_ == 0 || ((socket_ || dial()) && write())) return;
        // The server's last words may still be unread, so only a read ends an open connection.
        if (session_->connected()) return;
        fail(errno, now);
    }
}

bool SocketLink::dial() {
    const SocketAddress& server = route_->addresses[address_];
    socket_ = Descriptor{::socket(server.storage.ss_family, SOCK_STREAM, 0)};
    const int on = 1;
    return socket_ && ::fcntl(socket_.get(), F_SETFD, FD_CLOEXEC) == 0 &&
           ::fcntl(socket_.get(), F_SETFL, O_NONBLOCK) == 0 &&
           ::setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
           (!route_->prepare || route_->prepare(socket_.get(), server, tag_)) &&
           (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&server.storage), server.size) == 0 ||
            errno == EINPROGRESS);
}

bool SocketLink::write() {
    const Bytes output = session_->output();
    if (output.empty()) return true;
    const ssize_t count = ::send(socket_.get(), output.data(), output.size(), MSG_NOSIGNAL);
    if (count < 0) return is_not_ready(errno);
    session_->written(static_cast<std::size_t>(count));
    return true;
}

void SocketLink::fail(int error, TimePoint now) {
    socket_ = {};
    if (!session_->connected() && spare_addresses_ > 0) {
        --spare_addresses_;
        address_ = (address_ + 1) % route_->addresses.size();
        return;
    }
    session_->closed(error == 0 ? "the server closed the connection" : std::generic_category().message(error),
                     now);
}

std::size_t SocketLink::read(ReadBuffer& buffer, TimePoint now) {
    if (!socket_ || connection_ != session_->wanted_connection()) return 0;
    const std::span space = buffer.space();
    const ssize_t count = ::recv(socket_.get(), space.data(), space.size(), 0);
    if (count > 0) {
        session_->receive(space.first(static_cast<std::size_t>(count)), now);
        return static_cast<std::size_t>(count);
    }
    if (count == 0 || !is_not_ready(errno)) fail(count == 0 ? 0 : errno, now);
    return 0;
}

std::optional<Event> SocketLink::next_event(TimePoint now) {
    std::optional<Event> event = session_->next_event();
    if (event && std::holds_alternative<event::RoomMessage>(*event)) return event;
    flush(now);
    if (!event) event = session_->next_event();
    return event;
}

}  // namespace ringside::client
