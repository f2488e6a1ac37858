#include "cli/json_lines.h"

#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>
#include <charconv>
#include <nlohmann/json.hpp>

#include "base/bytes.h"
#include "base/error.h"
#include "base/overloaded.h"

namespace ringside::play {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t id_digits = 16;
constexpr std::size_t server_digits = 4;

std::string to_text(RoomId room) { return fmt::format("{:016x}", raw(room)); }

std::string to_text(const EntryToken& token) {
    return fmt::format("{:04x}{:016x}{:016x}", token.server, token.high, token.low);
}

/// Text that is no number gives 0, which the server then refuses like any wrong id.
std::uint64_t from_hex(std::string_view text) {
    std::uint64_t value = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value, 16);
    return parsed.ptr == std::to_address(text.end()) ? value : 0;
}

EntryToken to_token(std::string_view text) {
    if (text.size() != server_digits + 2 * id_digits) return {};
    return {static_cast<std::uint16_t>(from_hex(text.substr(0, server_digits))),
            from_hex(text.substr(server_digits, id_digits)),
            from_hex(text.substr(server_digits + id_digits))};
}

std::string text_field(const nlohmann::json& command, const char* name) {
    const auto field = command.find(name);
    if (field == command.end() || !field->is_string()) {
        throw Failure{fmt::format("the command needs \"{}\", as a string", name)};
    }
    return field->get<std::string>();
}

template <class Value>
Value optional_field(const nlohmann::json& command, const char* name, Value otherwise, const char* kind) {
    const auto field = command.find(name);
    if (field == command.end()) return otherwise;
    // The round trip also refuses a number that does not fit.
    if (field->type() != nlohmann::json(otherwise).type() || *field != nlohmann::json(field->get<Value>())) {
        throw Failure{fmt::format("\"{}\" must be {}", name, kind)};
    }
    return field->get<Value>();
}

request::Queue to_queue(const nlohmann::json& command) {
    const auto code = optional_field<std::string>(command, "code", "", "a string");
    return {.mode = command.contains("code") && !command.contains("mode") ? "" : text_field(command, "mode"),
            .make_private = optional_field(command, "private", false, "true or false"),
            .code = code};
}

Cell to_target(const nlohmann::json& command) {
    if (!command.contains("x") || !command.contains("y")) throw Failure{R"(a move needs "x" and "y")"};
    const char* kind = "a whole number from 0 to 65535, or the target is off every map";
    return {optional_field<std::uint16_t>(command, "x", 0, kind),
            optional_field<std::uint16_t>(command, "y", 0, kind)};
}

Buffer hex_field(const nlohmann::json& command, const char* name) try {
    Buffer bytes;
    boost::algorithm::unhex(optional_field<std::string>(command, name, "", "a string"),
                            std::back_inserter(bytes));
    return bytes;
} catch (const boost::algorithm::hex_decode_error&) {
    throw Failure{fmt::format("\"{}\" must be pairs of hexadecimal digits", name)};
}

request::Login to_login(const nlohmann::json& command) {
    if (command.contains("token")) return {.session_token = hex_field(command, "token")};
    if (command.contains("jwt")) return {.jwt = text_field(command, "jwt")};
    if (!command.contains("password")) return {.device = text_field(command, "device")};
    return {.name = text_field(command, "name"),
            .password = text_field(command, "password"),
            .create = optional_field(command, "create", false, "true or false")};
}

/// From `name` and `fields`, or else from `type` and `hex`.
GameJson::Encoded to_message(const nlohmann::json& command, std::string_view usual_game,
                             const GameJson& games) {
    const std::string game = optional_field(command, "game", std::string{usual_game}, "a string");
    if (command.contains("name"))
        return games.encode(game, text_field(command, "name"),
                            command.value("fields", nlohmann::json::object()));
    return {game, optional_field<std::uint16_t>(command, "type", 0, "from 0 to 65535"),
            hex_field(command, "hex")};
}

Command to_command(const nlohmann::json& command, std::string_view game, const GameJson& games) {
    const std::string op = text_field(command, "op");
    if (op == "send") {
        const std::string text = text_field(command, "text");
        return SendInput{0, {text.begin(), text.end()}};
    }
    if (op == "move") return to_target(command);
    if (op == "where")
        return Locate{PlayerId{optional_field<std::uint64_t>(command, "player", 0, "a player's id")}};
    if (op == "input") {
        GameJson::Encoded input = to_message(command, game, games);
        return SendInput{input.type, std::move(input.payload)};
    }
    if (op == "call") {
        GameJson::Encoded call = to_message(command, {}, games);
        return request::Call{call.game, call.type, std::move(call.payload)};
    }
    if (op == "login") return to_login(command);
    if (op == "link") {
        const request::Login way = to_login(command);
        return request::Link{way.name, way.password, way.jwt};
    }
    if (op == "set_name") return request::SetName{text_field(command, "name")};
    if (op == "logout") return request::LogOut{};
    if (op == "profile") return request::Profile{};
    if (op == "queue") return to_queue(command);
    if (op == "cancel") return request::Cancel{};
    if (op == "leave") return request::Leave{};
    if (op == "party_create") return request::NewParty{};
    if (op == "party_join") return request::JoinParty{text_field(command, "code")};
    if (op == "party_leave") return request::LeaveParty{};
    if (op == "party_kick") {
        return request::KickFromParty{
            PlayerId{optional_field<std::uint64_t>(command, "player", 0, "a player's id")}};
    }
    if (op == "leaderboard") {
        const request::Leaderboard usual;
        return request::Leaderboard{optional_field(command, "top", usual.top, "a count"),
                                    optional_field(command, "around", usual.around, "a count")};
    }
    if (op == "enter") {
        request::Enter enter;
        if (command.contains("room")) enter.room = RoomId{from_hex(text_field(command, "room"))};
        if (command.contains("token")) enter.token = to_token(text_field(command, "token"));
        return enter;
    }
    throw Failure{
        fmt::format("unknown op \"{}\"; use login, link, set_name, logout, profile, queue, cancel, enter, "
                    "send, move, where, input, "
                    "call, leave, party_create, "
                    "party_join, party_leave, party_kick or leaderboard",
                    op)};
}

Json describe(const event::RoomMessage& message, std::string_view game, const GameJson& games) {
    if (game == "relay" && message.type == 0 && message.payload.size() >= sizeof(PlayerId)) {
        return {{"event", "message"},
                {"player", read_object<std::uint64_t>(message.payload)},
                {"text", text_of(message.payload.subspan(sizeof(PlayerId)))}};
    }
    Json line{{"event", "message"}};
    games.describe(game, {message.type, message.payload}, line);
    return line;
}

Json describe(const event::Answer& answer, const GameJson& games) {
    Json line{{"event", "answer"}, {"coins", answer.coins}};
    games.describe(answer.game, {answer.type, answer.payload}, line);
    return line;
}

Json describe(const event::Appeared& seen) {
    return {{"event", "appeared"}, {"player", seen.player}, {"x", seen.cell.x},
            {"y", seen.cell.y},    {"seat", seen.seat},     {"team", seen.team}};
}

Json describe(const event::Moved& seen) {
    return {{"event", "moved"},
            {"player", seen.player},
            {"x", seen.stop.x},
            {"y", seen.stop.y},
            {"arrive_ms", seen.arrives_at.count()},
            {"speed", seen.speed}};
}

Json describe(const event::Disappeared& gone) { return {{"event", "disappeared"}, {"player", gone.player}}; }

Json describe(const event::ThingAppeared& thing) {
    return {{"event", "thing_appeared"},
            {"thing", thing.id},
            {"kind", thing.kind},
            {"x", thing.cell.x},
            {"y", thing.cell.y}};
}

Json describe(const event::ThingDisappeared& thing) {
    return {{"event", "thing_disappeared"}, {"thing", thing.id}};
}

template <class Status>
Json describe_player(const char* name, const Status& status) {
    Json line{{"event", name},
              {"player", raw(status.player)},
              {"coins", status.coins},
              {"rating", status.rating},
              {"name", status.name}};
    if constexpr (std::is_same_v<Status, event::LoggedIn>)
        line["token"] = fmt::format("{:02x}", fmt::join(status.session_token, ""));
    return line;
}

Json describe(const event::Linked& /*linked*/) { return {{"event", "linked"}}; }
Json describe(const event::Announcement& news) { return {{"event", "announcement"}, {"text", news.text}}; }
Json describe(const event::LoggedIn& status) { return describe_player("logged_in", status); }
Json describe(const event::Resumed& status) { return describe_player("resumed", status); }
Json describe(const event::Profile& status) { return describe_player("profile", status); }
Json describe(const event::Gap& /*gap*/) { return {{"event", "gap"}}; }
Json describe(const event::Kicked& kicked) { return {{"event", "kicked"}, {"reason", kicked.reason}}; }

Json describe(const event::Queued& queued) {
    Json line{{"event", "queued"}, {"coins", queued.coins}, {"ticket", queued.ticket}};
    if (!queued.code.empty()) line["code"] = queued.code;
    return line;
}

Json describe(const event::Party& party) {
    return {{"event", "party"}, {"code", party.code}, {"members", party.members}};
}

Json describe(const event::PartyQueued& call) {
    Json line{{"event", "party_queued"}, {"player", call.player}, {"mode", call.mode}};
    if (!call.code.empty()) line["code"] = call.code;
    return line;
}

Json describe(const event::Leaderboard& host_status) {
    const auto list = [](const std::vector<event::Standing>& standings) {
        Json rows = Json::array();
        for (const auto& [rank, player, rating] : standings) {
            rows.push_back({{"rank", rank}, {"player", player}, {"rating", rating}});
        }
        return rows;
    };
    return {{"event", "leaderboard"}, {"top", list(host_status.top)}, {"around", list(host_status.around)}};
}

Json describe(const event::Matched& matched) {
    return {{"event", "matched"}, {"room", to_text(matched.room)}, {"token", to_text(matched.token)}};
}

Json describe(const event::Entered& entered) {
    Json line{{"event", "entered"},   {"room", to_text(entered.room)},
              {"game", entered.game}, {"seat", entered.seat},
              {"team", entered.team}, {"time_ms", entered.room_time.count()}};
    if (entered.cell) line.update({{"x", entered.cell->x}, {"y", entered.cell->y}});
    return line;
}

Json describe(const event::Settled& settled) {
    return {{"event", "settled"},     {"room", to_text(settled.room)}, {"reward", settled.reward},
            {"coins", settled.coins}, {"rating", settled.rating},      {"ticket", settled.ticket}};
}

Json describe(const event::Refunded& refunded) {
    return {{"event", "refunded"},
            {"coins", refunded.coins},
            {"reason", refunded.reason},
            {"ticket", refunded.ticket}};
}

Json describe(const event::Error& error) {
    return {{"event", "error"}, {"code", error.code}, {"message", error.message}};
}

Json describe(const event::Disconnected& lost) {
    return {{"event", "disconnected"}, {"reason", lost.reason}, {"reconnecting", lost.reconnecting}};
}

Json describe(const event::Unreachable& lost) { return describe(event::Disconnected{lost.reason}); }

}  // namespace

Command parse_command(std::string_view line, std::string_view game, const GameJson& games) {
    const auto command = nlohmann::json::parse(line, nullptr, false);
    if (!command.is_object())
        return event::Error{"bad_command", "each line must be one JSON object, in UTF-8"};
    try {
        return to_command(command, game, games);
    } catch (const Failure& failure) {
        return event::Error{"bad_command", failure.what()};
    }
}

std::string format_event(const Event& event, std::string_view game, const GameJson& games) {
    const Json line = std::visit(
        Overloaded{[&](const event::RoomMessage& message) { return describe(message, game, games); },
                   [&](const event::Answer& answer) { return describe(answer, games); },
                   [](const auto& other) { return describe(other); }},
        event);
    return line.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string format_position(PlayerId player, const WorldView* world, std::chrono::milliseconds room_time) {
    const std::optional<Position> position =
        world != nullptr ? world->position(player, room_time) : std::nullopt;
    if (!position)
        return describe(event::Error{"not_in_sight",
                                     "the player is out of sight, or walks on a map that this client lacks"})
            .dump();
    Json route = Json::array();
    for (const Cell corner : world->route(player)) route.push_back({corner.x, corner.y});
    return Json{{"event", "position"},          {"player", player},
                {"x", position->cell.x},        {"y", position->cell.y},
                {"time_ms", room_time.count()}, {"route", route}}
        .dump();
}

}  // namespace ringside::play
