#pragma once

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <atomic>
#include <mutex>
#include <thread>

#include "base/descriptor.h"
#include "base/error.h"
#include "config/config.h"

namespace ringside::test {

/// Stands between one TCP client at a time and a Redis, and drops the link on cue.
class CuttingProxy {
public:
    explicit CuttingProxy(RedisEndpoint redis) : redis_(std::move(redis)) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        if (::bind(listener_.get(), generic, size) != 0 || ::listen(listener_.get(), 16) != 0 ||
            ::getsockname(listener_.get(), generic, &size) != 0) {
            fail_with_errno("cannot listen");
        }
        port_ = ntohs(address.sin_port);
        thread_ = std::jthread{[this](const std::stop_token& stop) { serve(stop); }};
    }

    [[nodiscard]] RedisEndpoint endpoint() const {
        return {.host = "127.0.0.1", .port = port_, .password = redis_.password};
    }

    /// The next request that holds `cue` reaches Redis, and the link drops in place of its reply.
    void cut_after(std::string cue) {
        const std::scoped_lock lock{mutex_};
        cue_ = std::move(cue);
    }

    [[nodiscard]] unsigned cuts() const { return cuts_; }

private:
    static constexpr int stop_check_ms = 10;

    void serve(const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            pollfd waiting{.fd = listener_.get(), .events = POLLIN};
            if (::poll(&waiting, 1, stop_check_ms) <= 0) continue;
            const Descriptor client{::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)};
            const Descriptor server{::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
            sockaddr_un address{.sun_family = AF_UNIX};
            redis_.unix_socket.copy(std::data(address.sun_path), sizeof address.sun_path - 1);
            if (::connect(server.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) continue;
            relay(client.get(), server.get(), stop);
        }
    }

    void relay(int client, int server, const std::stop_token& stop) {
        bool cutting = false;
        while (!stop.stop_requested()) {
            std::array<pollfd, 2> ends{{{.fd = client, .events = POLLIN}, {.fd = server, .events = POLLIN}}};
            if (::poll(ends.data(), ends.size(), stop_check_ms) <= 0) continue;
            const bool is_reply = ends[1].revents != 0;
            if (is_reply && cutting) {
                ++cuts_;
                return;
            }
            const ssize_t size = ::read(is_reply ? server : client, buffer_.data(), buffer_.size());
            if (size <= 0) return;
            if (!is_reply && take_cue({buffer_.data(), static_cast<std::size_t>(size)})) cutting = true;
            if (::send(is_reply ? client : server, buffer_.data(), size, MSG_NOSIGNAL) != size) return;
        }
    }

    bool take_cue(std::string_view request) {
        const std::scoped_lock lock{mutex_};
        if (cue_.empty() || request.find(cue_) == std::string_view::npos) return false;
        cue_.clear();
        return true;
    }

    RedisEndpoint redis_;
    Descriptor listener_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    std::uint16_t port_ = 0;
    std::array<char, 65536> buffer_{};
    std::mutex mutex_;
    std::string cue_;
    std::atomic<unsigned> cuts_ = 0;
    std::jthread thread_;
};

}  // namespace ringside::test
