#pragma once

#include <ringside/ids.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

/// What a client can ask, and what it is told. docs/protocol.md lists the codes and reasons.
namespace ringside {

/// Admits one player to one room, once.
struct EntryToken {
    /// The room process that issued it.
    std::uint16_t server = 0;
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    bool operator==(const EntryToken&) const = default;
};

namespace request {

struct Login {
    /// A secret of 16 to 256 bytes. The first login with it creates the account.
    std::string device;
};

struct Profile {};

struct Queue {
    std::string mode;
};

struct Cancel {};

/// What is left out comes from the last Matched.
struct Enter {
    std::optional<RoomId> room;
    std::optional<EntryToken> token;
};

/// Answered by Settled or Refunded.
struct Leave {};

}  // namespace request

using Request = std::variant<request::Login, request::Profile, request::Queue, request::Cancel,
                             request::Enter, request::Leave>;

/// Counted from 1 by each client.
enum class RequestId : std::uint32_t { none = 0 };

/// `coins` is always the balance after the event. Codes and reasons point to static text.
namespace event {

/// One message of the game, once and in order.
struct RoomMessage {
    std::uint16_t type = 0;
    /// Starts at a multiple of 8. Valid until the next event is asked for.
    Bytes payload;
};

struct LoggedIn {
    PlayerId player = PlayerId::none;
    Coins coins = 0;
    std::int32_t rating = 0;
    /// The ticket whose fee is held, or 0.
    std::uint32_t open_ticket = 0;
};

/// Logged in again after a lost connection.
struct Resumed : LoggedIn {};

struct Profile {
    PlayerId player = PlayerId::none;
    Coins coins = 0;
    std::int32_t rating = 0;
};

struct Queued {
    std::uint32_t ticket = 0;
    Coins coins = 0;
};

struct Matched {
    std::uint32_t ticket = 0;
    RoomId room = RoomId::none;
    EntryToken token;
};

struct Entered {
    RoomId room = RoomId::none;
    std::string game;
    std::uint16_t seat = 0;
    std::uint8_t team = 0;
    std::chrono::milliseconds room_time{};
    /// This client had entered the seat before.
    bool again = false;
};

/// The server dropped room messages. The game's snapshot follows.
struct Gap {};

struct Settled {
    std::uint32_t ticket = 0;
    RoomId room = RoomId::none;
    Coins reward = 0;
    Coins coins = 0;
    std::int32_t rating = 0;
};

struct Refunded {
    std::uint32_t ticket = 0;
    std::string_view reason;
    Coins coins = 0;
};

/// The login is over. Disconnected follows.
struct Kicked {
    std::string_view reason;
};

struct Error {
    std::string_view code;
    std::string message;
    /// The request that failed, if it was one.
    RequestId request = RequestId::none;
    /// The server closed the connection with it.
    bool fatal = false;
    std::chrono::milliseconds retry_after{};
};

/// Comes once for each outage, however many tries it takes, and again if the client gives up.
struct Disconnected {
    std::string reason;
    /// When false, the login and all unanswered requests are forgotten. A new request connects again.
    bool reconnecting = false;
};

/// No connection has ever been made. Unanswered requests are forgotten, and a new one tries again.
struct Unreachable {
    std::string reason;
};

}  // namespace event

using Event = std::variant<event::RoomMessage, event::LoggedIn, event::Resumed, event::Profile, event::Queued,
                           event::Matched, event::Entered, event::Gap, event::Settled, event::Refunded,
                           event::Kicked, event::Error, event::Disconnected, event::Unreachable>;

}  // namespace ringside
