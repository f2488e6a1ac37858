#pragma once

#include <ringside/ids.h>

#include <stdexcept>

namespace ringside {

/// A client's input or a game's message. The game chooses the encoding, and types below
/// `first_reserved_type`. <ringside/codec.h> makes and reads typed ones.
struct Message {
    std::uint16_t type = 0;
    /// Starts at a multiple of 8 when it is received.
    Bytes payload;
};

/// Thrown while handling an input or a lobby request, it sends its text to that client as the error
/// `bad_input`, and harms nobody else.
class BadInput : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace ringside
