#pragma once

#include <ringside/client_messages.h>

#include "wire/frame.h"

namespace ringside::client {

/// Hands out the messages of a RoomMessages frame without copying them, and skips those seen before.
class RoomMessages {
public:
    /// False if the frame is malformed. The frame must stay valid until `next` returns nothing.
    [[nodiscard]] bool start(const wire::RoomMessages& frame) {
        if (frame.headers() == nullptr) return true;
        const std::span headers{reinterpret_cast<const wire::MessageHeader*>(frame.headers()->Data()),
                                frame.headers()->size()};
        const Bytes data = bytes_of(frame.data());
        if (!data.empty() && reinterpret_cast<std::uintptr_t>(data.data()) % 8 != 0) return false;
        std::uint64_t end = 0;
        for (const wire::MessageHeader& header : headers) {
            end = round_up_to_8(end) + header.size();
            if (header.size() > data.size() || end > data.size()) return false;
        }
        headers_ = headers;
        data_ = data;
        number_ = frame.first();
        return true;
    }

    std::optional<event::RoomMessage> next() {
        while (!headers_.empty()) {
            const wire::MessageHeader& header = headers_.front();
            const event::RoomMessage message{header.type(), data_.first(header.size())};
            const std::uint64_t number = number_++;
            headers_ = headers_.subspan(1);
            data_ = data_.subspan(std::min(round_up_to_8(header.size()), data_.size()));
            if (number < first_unseen_) continue;
            first_unseen_ = number + 1;
            return message;
        }
        return std::nullopt;
    }

    void drop_frame() { headers_ = {}; }
    /// Call it on entering a new room, not on leaving: a room's last messages may arrive after the outcome.
    void restart_numbers() { first_unseen_ = 0; }

private:
    std::span<const wire::MessageHeader> headers_;
    Bytes data_;
    std::uint64_t number_ = 0;
    std::uint64_t first_unseen_ = 0;
};

}  // namespace ringside::client
