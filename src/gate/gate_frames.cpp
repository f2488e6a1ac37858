// Cuts a client's bytes into frames, and sends each to its one handler.

#include "base/version.h"
#include "gate/gate.h"

namespace ringside {
namespace {

using wire::ErrorCode;

// A waiting connection's socket is left alone past this, and the kernel's window holds the client back.
constexpr std::size_t unread_before_pause = std::size_t{4} * 1024;
// Receives that were already under way still arrive after a pause.
constexpr std::size_t max_unread = std::size_t{1024} * 1024;

}  // namespace

void Gate::on_bytes(ConnectionId id, Bytes bytes) {
    Connection* connection = find_open(id);
    if (connection == nullptr) return;
    if (connection->unread.empty()) {
        bytes = bytes.subspan(take_frames(*connection, bytes));
        if (bytes.empty()) return;
    }
    if (connection->unread.size() > max_unread) return fail(*connection, ErrorCode::rate_limited);
    append(connection->unread, bytes);
    take_unread(*connection);
}

std::size_t Gate::take_frames(Connection& connection, Bytes stream) {
    std::size_t taken = 0;
    while (connection.takes_frames() && stream.size() - taken >= frame_prefix_bytes) {
        const std::size_t size = declared_frame_bytes(stream.subspan(taken));
        if (size > max_client_frame_bytes) {
            fail(connection, ErrorCode::frame_too_large);
        } else if (stream.size() - taken - frame_prefix_bytes < size) {
            break;
        } else {
            handle_frame(connection, stream.subspan(taken + frame_prefix_bytes, size));
            if (!connection.blocked) taken += frame_prefix_bytes + size;
        }
    }
    return taken;
}

void Gate::take_unread(Connection& connection) {
    Buffer& unread = connection.unread;
    const std::size_t taken = take_frames(connection, unread);
    if (connection.state == State::closing) return;
    unread.erase(unread.begin(), unread.begin() + static_cast<std::ptrdiff_t>(taken));
    if (unread.empty() && unread.capacity() > 256) unread = Buffer{};

    const bool reading = connection.takes_frames() || unread.size() < unread_before_pause;
    if (reading != std::exchange(connection.reading, reading)) transport_.set_reading(connection.id, reading);
}

void Gate::block(Connection& connection) {
    connection.blocked = true;
    blocked_.push_back(connection.id);
}

void Gate::retry_blocked() {
    retrying_.swap(blocked_);
    std::array<bool, max_room_servers> still_full{};
    for (const ConnectionId id : retrying_) {
        Connection* connection = find_open(id);
        if (connection == nullptr) continue;
        // One with no route waits for the gate's start, not for a ring.
        const RoomRoute route = connection->route;
        bool& is_full = still_full.at(route.server);
        if (route && is_full) {
            blocked_.push_back(id);
            continue;
        }
        connection->blocked = false;
        take_unread(*connection);
        // A connection that now waits for its own room says nothing about the ring.
        if (route) is_full = !blocked_.empty() && blocked_.back() == id;
    }
    retrying_.clear();
}

void Gate::handle_frame(Connection& connection, Bytes body) {
    const auto* frame = verifier_.verify<wire::ClientFrame>(body);
    if (frame == nullptr || frame->message_type() == wire::ClientMessage::NONE ||
        frame->message_type() > wire::ClientMessage::MAX) {
        return fail(connection, ErrorCode::malformed_frame);
    }
    if (connection.state == State::greeting) return greet(connection, *frame);
    if (connection.is_logged_in()) connection.deadline = heartbeat_deadline();

    if (const wire::Input* input = frame->message_as_Input()) return forward_input(connection, *input);
    const Allowance unspent = connection.requests;
    if (!connection.requests.take(request_rate_, runtime_.now())) {
        return refuse(connection, frame->request(), ErrorCode::rate_limited);
    }
    handle_request(connection, *frame, body);
    if (connection.blocked) connection.requests = unspent;
}

void Gate::greet(Connection& connection, const wire::ClientFrame& frame) {
    const wire::Hello* hello = frame.message_as_Hello();
    if (hello == nullptr) return fail(connection, ErrorCode::out_of_turn, "the first frame must be Hello");
    if (hello->version() != protocol_version) return fail(connection, ErrorCode::unsupported_version);
    if (parse_version(flatbuffers::GetString(hello->game_version())) <
        parse_version(config_.accounts.min_game_version)) {
        return fail(connection, ErrorCode::update_required,
                    "update the game to version " + config_.accounts.min_game_version + " or later");
    }
    connection.state = State::anonymous;
}

void Gate::handle_request(Connection& connection, const wire::ClientFrame& frame, Bytes body) {
    using enum wire::ClientMessage;
    const std::uint32_t request = frame.request();
    const wire::ClientMessage type = frame.message_type();

    if (type == Ping) {
        if (!frame.message_as_Ping()->quiet()) write(connection, frames_.build(wire::PongT{}, request));
    } else if (type == Hello || (connection.is_logged_in() && (type == Login || type == Resume))) {
        refuse(connection, request, ErrorCode::out_of_turn);
    } else if (type == Login) {
        log_in(connection, request, *frame.message_as_Login());
    } else if (type == Resume) {
        resume(connection, request, *frame.message_as_Resume());
    } else if (!connection.is_logged_in()) {
        refuse(connection, request, ErrorCode::not_logged_in);
    } else if (type == Link) {
        link(connection, request, *frame.message_as_Link());
    } else if (type == Enter) {
        enter(connection, request, *frame.message_as_Enter());
    } else if (type == Leave && connection.route) {
        leave(connection);
    } else {
        const RequestHeader header{connection.player, connection.id};
        if (!runtime_.try_send(runtime_.logic_of(connection.player), RecordKind::request,
                               {object_bytes(header), body}, {})) {
            refuse(connection, request, ErrorCode::try_again);
        }
    }
}

}  // namespace ringside
