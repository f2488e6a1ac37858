#pragma once

#include <ringside/game.h>

#include <csignal>
#include <thread>

#include "base/bytes.h"
#include "base/time.h"

namespace ringside::test {

/// Commits the fault that an input names, and answers with a number as the message's type.
class FaultyGame final : public GameOf<std::uint16_t> {
public:
    void on_input(Room& room, Seat seat, Message input) override {
        const std::string_view word = text_of(input.payload);
        if (word == "crash") std::raise(SIGSEGV);
        if (word == "abort") std::abort();
        if (word == "throw") throw std::runtime_error{"asked to throw"};
        if (word == "block") std::this_thread::sleep_for(1h);
        if (word == "dawdle") std::this_thread::sleep_for(400ms);
        for (volatile bool loops = word == "loop"; loops;) {
        }
        if (word == "clock")
            state = static_cast<std::uint16_t>(Clock::now().time_since_epoch().count() % 60'000);
        room.send(seat, {word == "unsaved" ? ++unsaved_ : ++state});
    }

private:
    std::uint16_t unsaved_ = 0;
};

}  // namespace ringside::test
