#pragma once

#include <ringside/world_view.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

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

/// Fill in one way of logging in.
struct Login {
    /// A secret of 16 to 256 bytes. The first login with it creates the account.
    std::string device;
    std::string name;
    /// 8 to 256 bytes.
    std::string password;
    /// Makes the account, if the name is free.
    bool create = false;
    std::string jwt;
    /// The `session_token` of an earlier login, so that an app need not keep a password.
    std::vector<std::uint8_t> session_token;
};

/// Lets this player also log in with a name and password, or with a JWT. Answered by Linked.
struct Link {
    std::string name;
    std::string password;
    std::string jwt;
};

/// The display name: up to 128 bytes of UTF-8. Answered by Profile.
struct SetName {
    std::string name;
};

/// Revokes the player's session tokens. Answered by Kicked.
struct LogOut {};

struct Profile {};

struct Queue {
    /// May be left empty when `code` is given.
    std::string mode;
    /// Asks for a new private room. Queued brings its code.
    bool make_private = false;
    /// Of the private room to join.
    std::string code;
};

struct Cancel {};

/// What is left out comes from the last Matched.
struct Enter {
    std::optional<RoomId> room;
    std::optional<EntryToken> token;
};

/// Answered by Settled or Refunded.
struct Leave {};

/// These four are answered by Party.
struct NewParty {};

struct JoinParty {
    std::string code;
};

struct LeaveParty {};

/// For the party's leader.
struct KickFromParty {
    PlayerId player = PlayerId::none;
};

struct Leaderboard {
    /// How many of the best, and how many on each side of this player. At most 100 each.
    std::uint16_t top = 10;
    std::uint16_t around = 5;
};

/// For a game's lobby. Answered by Answer, and takes effect once. Several are sent one after another.
struct Call {
    std::string game;
    std::uint16_t type = 0;
    std::vector<std::uint8_t> payload;
};

}  // namespace request

using Request = std::variant<request::Login, request::Profile, request::Queue, request::Cancel,
                             request::Enter, request::Leave, request::NewParty, request::JoinParty,
                             request::LeaveParty, request::KickFromParty, request::Leaderboard, request::Call,
                             request::Link, request::SetName, request::LogOut>;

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
    std::string name;
    /// A secret, good for the host's `timeouts.session_s`.
    std::vector<std::uint8_t> session_token;
};

/// Logged in again after a lost connection.
struct Resumed : LoggedIn {};

struct Profile {
    PlayerId player = PlayerId::none;
    Coins coins = 0;
    std::int32_t rating = 0;
    std::string name;
};

struct Linked {};

/// From the operator.
struct Announcement {
    std::string text;
};

struct Queued {
    std::uint32_t ticket = 0;
    Coins coins = 0;
    /// Empty unless the room is private.
    std::string code;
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
    /// Where the player is, in a game with a world.
    std::optional<Cell> cell;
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

/// The player's party, after each change and each login. With no code, the player is in none.
struct Party {
    std::string code;
    /// The leader is the first.
    std::vector<PlayerId> members;
};

/// Another member has queued. The party is matched once all have queued for the same.
struct PartyQueued {
    PlayerId player = PlayerId::none;
    std::string mode;
    std::string code;
};

struct Standing {
    /// From 1.
    std::uint32_t rank = 0;
    PlayerId player = PlayerId::none;
    std::int32_t rating = 0;
};

struct Leaderboard {
    std::vector<Standing> top;
    /// Empty until the player has been settled once.
    std::vector<Standing> around;
};

struct Answer {
    RequestId request = RequestId::none;
    std::string game;
    std::uint16_t type = 0;
    std::vector<std::uint8_t> payload;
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

using Event =
    std::variant<event::RoomMessage, event::LoggedIn, event::Resumed, event::Profile, event::Queued,
                 event::Matched, event::Entered, event::Gap, event::Settled, event::Refunded, event::Party,
                 event::PartyQueued, event::Leaderboard, event::Kicked, event::Error, event::Disconnected,
                 event::Unreachable, event::Answer, event::Appeared, event::Moved, event::Disappeared,
                 event::ThingAppeared, event::ThingDisappeared, event::Linked, event::Announcement>;

}  // namespace ringside
