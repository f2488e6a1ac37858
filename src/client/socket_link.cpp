#include "client/socket_link.h"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "base/error.h"
#include "base/text.h"
#include "client/tls_layer.h"
#include "wire/frame.h"

namespace ringside::client {
namespace {

// A write to a lost connection must not end the game with SIGPIPE. Apple says so for the whole socket.
#ifdef SO_NOSIGPIPE
constexpr int send_flags = 0;
bool silence_broken_pipe(int socket) {
    const int on = 1;
    return ::setsockopt(socket, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on) == 0;
}
#else
constexpr int send_flags = MSG_NOSIGNAL;
bool silence_broken_pipe(int) { return true; }
#endif

/// BSD answers ENOTCONN while it connects, where Linux answers EAGAIN.
bool is_not_ready(int error) { return error == EAGAIN || error == EINTR || error == ENOTCONN; }

bool is_port(std::string_view text) { return parse_number<std::uint16_t>(text).value_or(0) != 0; }

std::string host_of(std::string_view server) {
    const std::string_view host = server.substr(0, server.rfind(':'));
    return std::string{host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host};
}

std::vector<SocketAddress> addresses_of(std::string_view server) {
    const std::size_t colon = server.rfind(':');
    if (colon == std::string_view::npos || colon == 0 || !is_port(server.substr(colon + 1))) {
        throw Failure{"'" + std::string{server} + "' is not HOST:PORT; write it like 127.0.0.1:7100"};
    }
    const std::string host = host_of(server);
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

}  // namespace

Route route_to(std::string_view server, const ClientSettings& settings) {
    Route route{.addresses = addresses_of(server)};
    if (settings.tls) route.layers.push_back(tls_layers(host_of(server), settings.ca_file));
    return route;
}

void SocketLink::choose_server() try {
    const std::string& wanted = session_->wanted_server(route_->is_websocket);
    if (!wanted.empty() && !route_->other_hosts.contains(wanted))
        route_->other_hosts[wanted] = addresses_of(wanted);
    addresses_ = wanted.empty() ? route_->addresses : route_->other_hosts[wanted];
    address_ %= addresses_.size();
    spare_addresses_ = addresses_.size() - 1;
} catch (const Failure&) {
    addresses_ = {};
    spare_addresses_ = 0;
}

void SocketLink::flush(TimePoint now) {
    while (true) {
        if (const std::uint32_t wanted = session_->wanted_connection(); wanted != connection_) {
            connection_ = wanted;
            socket_ = {};
            choose_server();
        }
        if (connection_ == 0 || ((socket_ || dial()) && write())) return;
        // The server's final frame may still be unread, so only a read ends an open connection.
        if (session_->connected()) return;
        fail(errno, now);
    }
}

bool SocketLink::dial() {
    if (addresses_.empty()) {
        errno = EHOSTUNREACH;
        return false;
    }
    layers_.clear();
    for (const auto& make : route_->layers) layers_.push_back(make());
    wrapped_.clear();
    wrapped_session_bytes_ = 0;

    const SocketAddress& server = addresses_[address_];
    socket_ = Descriptor{::socket(server.storage.ss_family, SOCK_STREAM, 0)};
    const int on = 1;
    return socket_ && ::fcntl(socket_.get(), F_SETFD, FD_CLOEXEC) == 0 &&
           ::fcntl(socket_.get(), F_SETFL, O_NONBLOCK) == 0 && silence_broken_pipe(socket_.get()) &&
           ::setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
           (!route_->prepare || route_->prepare(socket_.get(), server, tag_)) &&
           (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&server.storage), server.size) == 0 ||
            errno == EINPROGRESS);
}

bool SocketLink::has_output() const {
    return !wrapped_.empty() ||
           (!session_->output().empty() && std::ranges::all_of(layers_, &Layer::is_ready));
}

bool SocketLink::write() {
    while (true) {
        if (wrapped_.empty() && !layers_.empty()) wrap();
        const Bytes output = layers_.empty() ? session_->output() : wrapped_;
        if (output.empty()) return true;
        const ssize_t count = ::send(socket_.get(), output.data(), output.size(), send_flags);
        if (count < 0) return is_not_ready(errno);
        if (layers_.empty()) {
            session_->written(static_cast<std::size_t>(count));
            return true;
        }
        wrapped_.erase(wrapped_.begin(), wrapped_.begin() + count);
        if (!wrapped_.empty()) return true;
        session_->written(wrapped_session_bytes_);
        wrapped_session_bytes_ = 0;
        has_ever_connected_ = has_ever_connected_ || session_->connected();
    }
}

void SocketLink::wrap() {
    const auto unready = std::ranges::find_if_not(layers_, &Layer::is_ready);
    Bytes bytes = unready == layers_.end() ? session_->output() : Bytes{};
    wrapped_session_bytes_ = bytes.size();
    Buffer inner;
    for (auto layer = std::min(unready, layers_.end() - 1); layer != layers_.begin(); --layer) {
        Buffer outer;
        (*layer)->send(bytes, outer);
        bytes = inner = std::move(outer);
    }
    layers_.front()->send(bytes, wrapped_);
}

void SocketLink::unwrap(Bytes bytes, ReadBuffer& buffer, TimePoint now) {
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        Buffer& plain = buffer.space_of_layer(layer);
        if (const std::optional<Layer::Fault> fault = layers_[layer]->receive(bytes, plain))
            return fault->is_lasting ? give_up(fault->reason, plain, now) : fail(fault->reason, now);
        if (plain.empty()) return;
        bytes = plain;
    }
    session_->receive(bytes, now);
}

void SocketLink::give_up(const std::string& reason, Buffer& space, TimePoint now) {
    if (!has_ever_connected_) {
        fail(reason, now);
        return;
    }
    // A session that has been connected tries again for ever, unless it receives an error like this.
    FrameBuilder frames;
    const Bytes frame = frames.build(
        wire::ErrorT{.code = wire::ErrorCode::malformed_frame, .message = reason, .fatal = true});
    space.assign(frame.begin(), frame.end());
    session_->receive(space, now);
}

void SocketLink::fail(int error, TimePoint now) {
    fail(error == 0 ? "the server closed the connection" : std::generic_category().message(error), now);
}

void SocketLink::fail(const std::string& reason, TimePoint now) {
    socket_ = {};
    if (!session_->connected() && spare_addresses_ > 0) {
        --spare_addresses_;
        address_ = (address_ + 1) % addresses_.size();
        return;
    }
    session_->closed(reason, now);
}

std::size_t SocketLink::read(ReadBuffer& buffer, TimePoint now) {
    if (!socket_ || connection_ != session_->wanted_connection()) return 0;
    const std::span space = buffer.space();
    const ssize_t count = ::recv(socket_.get(), space.data(), space.size(), 0);
    if (count > 0) {
        unwrap(space.first(static_cast<std::size_t>(count)), buffer, now);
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
