#pragma once

#include <ringside/client_messages.h>

namespace ringside::client {

/// The events that the app has not taken yet. Its memory is reused once it is empty.
class EventQueue {
public:
    void push(Event event) { events_.push_back(std::move(event)); }

    /// For an error that the client finds by itself.
    void push_error(std::string_view code, std::string message, std::uint32_t request = 0) {
        push(event::Error{code, std::move(message), RequestId{request}});
    }

    std::optional<Event> pop() {
        if (taken_ < events_.size()) return std::move(events_[taken_++]);
        events_.clear();
        taken_ = 0;
        return std::nullopt;
    }

private:
    std::vector<Event> events_;
    std::size_t taken_ = 0;
};

}  // namespace ringside::client
