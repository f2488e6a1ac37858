#pragma once

#include <functional>
#include <thread>

#include "base/descriptor.h"
#include "support/test_host.h"
#include "wire/frame.h"

namespace ringside::test {

/// Stands between clients and a host, and drops the inputs and room messages that a test chooses.
class LossyProxy {
public:
    /// True to drop a frame. `index` counts the frames of that kind on one connection, from 0.
    using Rule = std::function<bool(unsigned index)>;

    struct Rules {
        Rule drops_input;
        Rule drops_room_messages;
    };

    LossyProxy(const TestHost& host, Rules rules);
    LossyProxy(const LossyProxy&) = delete;
    LossyProxy& operator=(const LossyProxy&) = delete;
    ~LossyProxy();

    /// HOST:PORT.
    [[nodiscard]] std::string endpoint() const { return "127.0.0.1:" + std::to_string(port_); }

private:
    void accept_clients() const;

    Rules rules_;
    std::uint16_t host_port_;
    std::uint16_t port_ = 0;
    Descriptor listener_;
    std::jthread acceptor_;
};

}  // namespace ringside::test
