#pragma once

#include <schema/keys_generated.h>

#include <list>
#include <optional>

#include "base/bytes.h"
#include "base/rate_limit.h"
#include "net/origin.h"

namespace ringside {

/// Where a seated client's inputs go.
struct RoomRoute {
    RoomId room = RoomId::none;
    std::uint32_t handle = 0;
    std::uint16_t seat = 0;
    std::uint16_t max_delay_ms = 0;
    std::uint8_t server = 0;

    explicit operator bool() const { return room != RoomId::none; }
};

struct Connection {
    enum class State : std::uint8_t {
        unused,
        /// Waits for Hello.
        greeting,
        /// Waits for Login or Resume.
        anonymous,
        /// Redis is asked for the account.
        authenticating,
        /// Logic is asked to accept the session.
        opening,
        logged_in,
        /// Logged in, and a room is asked to accept the token.
        entering,
        /// Its last frame is on the way out.
        closing,
    };

    ConnectionId id = ConnectionId::none;
    State state = State::unused;
    /// The ring that its next frame needs is full, or the gate has only just started.
    bool blocked = false;
    bool reading = true;
    RoomRoute route;
    /// For logging in, and after that for the next whole frame.
    TimePoint deadline;
    Allowance inputs;
    Allowance input_bytes;
    /// A partial frame, or frames that wait for an answer or for a ring.
    Buffer unread;

    PlayerId player = PlayerId::none;
    SessionKey session;
    /// Of the account that the login or token named.
    std::uint32_t nonce = 0;
    /// The request that `authenticating`, `opening` or `entering` will answer, and by when.
    std::uint32_t request = 0;
    TimePoint answer_by;
    Allowance requests;
    Allowance refusals;

    Origin origin = Origin::loopback;
    unsigned failed_logins = 0;
    /// It logged in with more than a token.
    bool showed_credential = false;
    /// The Link that is under way, or 0.
    std::uint32_t linking = 0;
    /// Its place among those that have yet to ask for a login.
    std::optional<std::list<ConnectionId>::iterator> anonymous_place;

    [[nodiscard]] bool is_logged_in() const { return state == State::logged_in || state == State::entering; }
    /// Logic has been told of it.
    [[nodiscard]] bool has_session() const { return state == State::opening || is_logged_in(); }
    [[nodiscard]] bool awaits_answer() const {
        return state == State::authenticating || state == State::opening || state == State::entering;
    }
    [[nodiscard]] bool takes_frames() const {
        return !blocked && !awaits_answer() && state != State::closing;
    }
};

}  // namespace ringside
