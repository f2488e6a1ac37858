#include "cli/listeners.h"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <systemd/sd-daemon.h>

#include <climits>
#include <memory>

#include "base/error.h"
#include "cli/retry.h"
#include "cli/text.h"

namespace ringside {
namespace {

// The kernel lowers it to net.core.somaxconn.
constexpr int backlog = INT_MAX;

void enable(const Descriptor& socket, int level, int option) {
    const int on = 1;
    if (::setsockopt(socket.get(), level, option, &on, sizeof on) != 0) fail_with_errno("setsockopt");
}

[[noreturn]] void refuse(const Config::Listen& listen, int error) {
    std::string message = "cannot listen on " + host_and_port(listen.address, listen.port) + ": ";
    switch (error) {
        case EADDRINUSE:
            message += "the port is already in use. Stop what holds it, or choose another with --port";
            break;
        case EACCES: message += "this user may not use that port. Choose one above 1023 with --port"; break;
        case EAFNOSUPPORT:
        case EADDRNOTAVAIL: message += "this machine has no such address. Change listen.address"; break;
        default: message += std::generic_category().message(error);
    }
    throw Failure{message};
}

/// Empty when the port is in use.
Descriptor try_listen(const Config::Listen& listen, bool shared) {
    const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    ensure(::getaddrinfo(listen.address.c_str(), std::to_string(listen.port).c_str(), &hints, &found) == 0);
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address{found, ::freeaddrinfo};

    Descriptor socket{::socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    if (!socket) refuse(listen, errno);
    enable(socket, SOL_SOCKET, SO_REUSEADDR);
    // Accepted connections inherit it.
    enable(socket, IPPROTO_TCP, TCP_NODELAY);
    if (shared) enable(socket, SOL_SOCKET, SO_REUSEPORT);
    if (::bind(socket.get(), address->ai_addr, address->ai_addrlen) == 0 &&
        ::listen(socket.get(), backlog) == 0) {
        return socket;
    }
    if (errno != EADDRINUSE) refuse(listen, errno);
    return {};
}

Descriptor open_listener(const Config::Listen& listen, bool shared) {
    Descriptor socket;
    const auto attempt = [&] { return static_cast<bool>(socket = try_listen(listen, shared)); };
    if (!outlast_the_dying(attempt)) refuse(listen, EADDRINUSE);
    return socket;
}

std::uint16_t port_of(const Descriptor& socket) {
    // The port has the same place in an IPv4 address.
    sockaddr_in6 address{};
    socklen_t size = sizeof address;
    if (::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0) {
        fail_with_errno("getsockname");
    }
    return ntohs(address.sin6_port);
}

}  // namespace

std::vector<Descriptor> claim_port(Config::Listen& listen, unsigned count) {
    // With SO_REUSEPORT from the start, the first socket would silently join another host's.
    std::vector<Descriptor> sockets;
    sockets.push_back(open_listener(listen, false));
    enable(sockets.front(), SOL_SOCKET, SO_REUSEPORT);
    listen.port = port_of(sockets.front());
    while (sockets.size() < count) sockets.push_back(share_port(listen));
    return sockets;
}

Descriptor share_port(const Config::Listen& listen) { return open_listener(listen, true); }

Descriptor inherited_listener() {
    const int count = ::sd_listen_fds(1);
    if (count <= 0) return {};
    if (count > 1 || ::sd_is_socket_inet(SD_LISTEN_FDS_START, AF_UNSPEC, SOCK_STREAM, 1, 0) <= 0) {
        throw Failure{"a gate takes exactly one listening TCP socket. Give its socket unit one ListenStream"};
    }
    return Descriptor{SD_LISTEN_FDS_START};
}

void hand_down_listener(int listener) {
    ::dup2(listener, SD_LISTEN_FDS_START);
    ::fcntl(SD_LISTEN_FDS_START, F_SETFD, 0);
    ::setenv("LISTEN_FDS", "1", 1);
    ::setenv("LISTEN_PID", std::to_string(::getpid()).c_str(), 1);
}

}  // namespace ringside
