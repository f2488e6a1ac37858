#pragma once

#include <random>

#include "client/layer.h"

namespace ringside::play {

/// As much of a WebSocket client as bots need to load a gate's WebSocket port.
class WebSocketLayer final : public client::Layer {
public:
    /// `server` is HOST:PORT.
    explicit WebSocketLayer(const std::string& server);

    [[nodiscard]] bool is_ready() const override { return is_upgraded_; }
    void send(Bytes plain, Buffer& output) override;
    std::optional<Fault> receive(Bytes input, Buffer& plain) override;

private:
    void read_frames(Bytes input, Buffer& plain);

    std::string request_;
    /// The header of the HTTP response, and later the header of each frame.
    std::string header_;
    bool is_upgraded_ = false;
    bool is_data_ = false;
    std::uint64_t payload_left_ = 0;
    std::minstd_rand masks_{std::random_device{}()};
};

}  // namespace ringside::play
