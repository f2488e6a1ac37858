// Connects a client to its seat, and carries its inputs there.

#include "gate/gate.h"

namespace ringside {
namespace {

using wire::ErrorCode;

bool is_impatient(const RoomRoute& route) { return route && route.max_delay_ms < 20; }

}  // namespace

void Gate::enter(Connection& connection, std::uint32_t request, const wire::Enter& enter) {
    if (enter.token() == nullptr || enter.server() >= max_room_servers ||
        !runtime_.has_ever_run(Address::room(enter.server()))) {
        return refuse(connection, request, ErrorCode::bad_token);
    }
    const control::EnterRoomT message{.room = RoomId{enter.room()},
                                      .token = *enter.token(),
                                      .player = connection.player,
                                      .connection = connection.id,
                                      .request = request};
    if (!control_.try_send(Address::room(enter.server()), message)) {
        return refuse(connection, request, ErrorCode::try_again);
    }
    await_answer(connection, State::entering, request);
}

void Gate::forward_input(Connection& connection, const wire::Input& input) {
    const RoomRoute& route = connection.route;
    if (!route) {
        return refuse(connection, 0,
                      connection.is_logged_in() ? ErrorCode::not_in_room : ErrorCode::not_logged_in);
    }
    const Bytes payload = bytes_of(input.payload());
    if (payload.size() > max_input_bytes) return refuse(connection, 0, ErrorCode::input_too_large);
    if (paused_rooms_.is_paused(route.room, runtime_.now())) return wait_for_room(connection);

    Allowance inputs = connection.inputs;
    Allowance bytes = connection.input_bytes;
    if (!inputs.take(input_rate_, runtime_.now()) ||
        !bytes.take(input_byte_rate_, runtime_.now(), payload.size())) {
        // What piled up during a pause arrives at once. That is not the client's fault, so nothing is
        // dropped.
        if (paused_rooms_.remembers(route.room)) return wait_for_room(connection);
        return refuse(connection, 0, ErrorCode::rate_limited);
    }
    const InputHeader header{route.room,   connection.id, input.number(),
                             route.handle, route.seat,    input.type()};
    if (!runtime_.try_send(Address::room(route.server), RecordKind::input, {object_bytes(header), payload},
                           Millis{route.max_delay_ms})) {
        return block(connection);
    }
    runtime_.gauges().add(Gauge::inputs);
    connection.inputs = inputs;
    connection.input_bytes = bytes;
}

void Gate::wait_for_room(Connection& connection) {
    connection.blocked = true;
    paused_rooms_.add_waiting(connection.route.room, connection.id);
}

void Gate::on(Address /*from*/, const control::PauseInputsT& pause) {
    paused_rooms_.pause(pause.room, runtime_.now() + Millis{pause.ms});
    paused_rooms_.release(runtime_.now(), blocked_);
}

void Gate::leave(Connection& connection) {
    const control::LeaveRoomT message{.room = connection.route.room, .connection = connection.id};
    if (!control_.try_send(Address::room(connection.route.server), message)) return block(connection);
    control_.try_send(runtime_.logic_of(connection.player), control::LeavingT{.player = connection.player},
                      tick_length);
}

void Gate::set_route(Connection& connection, RoomRoute route) {
    impatient_routes_ -= is_impatient(connection.route) ? 1 : 0;
    impatient_routes_ += is_impatient(route) ? 1 : 0;
    connection.route = route;
}

void Gate::on(Address from, const control::RouteOpenedT& opened) {
    Connection* connection = find_open(opened.connection);
    const bool is_awaited = connection != nullptr && connection->state == State::entering &&
                            connection->request == opened.request;
    if (connection == nullptr || !connection->is_logged_in() ||
        (!is_awaited && connection->route && connection->route.room != opened.room)) {
        return control_.send(from, control::DroppedT{.room = opened.room, .connection = opened.connection});
    }
    set_route(*connection, {.room = opened.room,
                            .handle = opened.handle,
                            .seat = opened.seat,
                            .max_delay_ms = static_cast<std::uint16_t>(opened.max_delay_ms),
                            .server = from.index});
    if (!is_awaited) return;
    connection->state = State::logged_in;
    take_unread(*connection);
}

void Gate::on(Address /*from*/, const control::EnterRefusedT& refused) {
    Connection* connection = find_open(refused.connection);
    if (connection != nullptr && connection->state == State::entering &&
        connection->request == refused.request) {
        give_up_answer(*connection, ErrorCode::bad_token);
    }
}

void Gate::on(Address /*from*/, const control::RouteClosedT& closed) {
    Connection* connection = find_open(closed.connection);
    if (connection != nullptr && connection->route.room == closed.room) set_route(*connection, {});
}

}  // namespace ringside
