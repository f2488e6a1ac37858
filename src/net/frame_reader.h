#pragma once

#include "net/transport.h"
#include "wire/frame.h"

namespace ringside {

/// Cuts one client's byte stream into frames. It copies only partial frames and frames that have to wait.
class FrameReader {
public:
    FrameReader() = default;
    FrameReader(TransportListener& listener, ConnectionId id) : listener_(&listener), id_(id) {}

    void receive(Bytes bytes) {
        if (unread_.empty()) bytes = bytes.subspan(hand_up(bytes));
        if (bytes.empty()) return;
        if (unread_.size() > max_unread_bytes) return fail(wire::ErrorCode::rate_limited);
        append(unread_, bytes);
        hand_up_unread();
    }

    void resume() {
        is_paused_ = false;
        hand_up_unread();
    }

    /// While this is false, leave the socket unread, so that TCP's window holds the client back.
    [[nodiscard]] bool wants_bytes() const { return !is_paused_ || unread_.size() < enough_unread_bytes; }

private:
    static constexpr std::size_t enough_unread_bytes = std::size_t{4} * 1024;
    /// Far more than enough, because receives that are already under way still arrive.
    static constexpr std::size_t max_unread_bytes = std::size_t{1024} * 1024;

    /// Returns how many bytes the listener has taken.
    std::size_t hand_up(Bytes stream) {
        Bytes rest = stream;
        while (!is_paused_ && rest.size() >= frame_prefix_bytes) {
            const std::size_t size = declared_frame_bytes(rest);
            if (size > max_client_frame_bytes) fail(wire::ErrorCode::frame_too_large);
            if (is_paused_ || rest.size() < frame_prefix_bytes + size) break;
            const FrameResult result = listener_->on_frame(id_, rest.subspan(frame_prefix_bytes, size));
            is_paused_ = result != FrameResult::taken;
            if (result != FrameResult::left_and_paused) rest = rest.subspan(frame_prefix_bytes + size);
        }
        return stream.size() - rest.size();
    }

    void hand_up_unread() {
        const auto taken = static_cast<std::ptrdiff_t>(hand_up(unread_));
        unread_.erase(unread_.begin(), unread_.begin() + taken);
        if (unread_.empty() && unread_.capacity() > 256) unread_ = Buffer{};
    }

    void fail(wire::ErrorCode code) {
        is_paused_ = true;
        listener_->on_framing_error(id_, code);
    }

    TransportListener* listener_ = nullptr;
    ConnectionId id_ = ConnectionId::none;
    bool is_paused_ = false;
    Buffer unread_;
};

}  // namespace ringside
