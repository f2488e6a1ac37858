#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/bytes.h"

namespace ringside::client {

/// A protocol between a session and its socket, for one connection. It only transforms bytes.
class Layer {
public:
    struct Fault {
        std::string reason;
        /// Another connection would fail in the same way.
        bool is_lasting = false;
    };

    virtual ~Layer() = default;

    /// Its handshake is over.
    [[nodiscard]] virtual bool is_ready() const = 0;
    /// Appends the layer's own bytes, such as a handshake, then `plain`, which must be empty until
    /// `is_ready`.
    virtual void send(Bytes plain, Buffer& output) = 0;
    /// Takes all of `input`, and appends the bytes that it carried.
    virtual std::optional<Fault> receive(Bytes input, Buffer& plain) = 0;
};

}  // namespace ringside::client
