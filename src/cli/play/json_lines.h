#pragma once

#include <ringside/client_messages.h>

/// The lines of `ringside client`.
namespace ringside::play {

/// An input of type 0.
struct SendText {
    std::string text;
};

/// An Error says why the line cannot be sent.
using Command = std::variant<Request, SendText, event::Error>;

Command parse_command(std::string_view line);

/// One line of JSON, without its newline. `game` says how to read a room message.
std::string format_event(const Event& event, std::string_view game);

}  // namespace ringside::play
