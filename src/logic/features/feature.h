#pragma once

#include "logic/requests.h"

namespace ringside::logic {

template <class... Messages>
struct RequestTypes {};

/// One thing that a player can do in the lobby. Each player has an object of every feature in features.h.
///
/// A feature registers its requests with `using Handles = RequestTypes<wire::SomethingT, ...>`, and has a
/// method `on(Request, const wire::SomethingT&)` for each. That method runs when the record has been read and
/// no call to Redis is in flight. It answers, refuses, or starts one call that does so later.
class Feature {
public:
    explicit Feature(PlayerContext& player) : player_(player) {}

    /// Runs when a handler could. It may start one call.
    virtual void advance() {}
    /// The client has logged in, or `has_missed_messages`.
    virtual void resend_state(bool /*has_missed_messages*/) {}
    /// Another host, or a restore, has changed the player, so all that was read from Redis is stale.
    virtual void drop_copies() {}
    /// False keeps an offline player in memory.
    [[nodiscard]] virtual bool is_idle() const { return true; }

protected:
    ~Feature() = default;

    PlayerContext& player_;
};

}  // namespace ringside::logic
