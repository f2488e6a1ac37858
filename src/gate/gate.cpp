#include "gate/gate.h"

#include "base/log.h"
#include "shm/fan_out.h"
#include "wire/client_error.h"

namespace ringside {
namespace {

// What piled up during a stall of the network or of this process arrives at once, and is not abuse.
constexpr Duration burst = 10s;
constexpr Rate tolerated_refusals{200, burst};
constexpr Duration batching_delay = 2ms;
constexpr Duration full_ring_retry = 1ms;

wire::ErrorT fatal_error(wire::ErrorCode code, std::string_view detail = {}) {
    wire::ErrorT error = client_error(code, detail);
    error.fatal = true;
    return error;
}

}  // namespace

Gate::Gate(Runtime& runtime, const Config& config, RedisLink& redis, Transport& transport,
           SlotCounters& counters, KeptKey* kept_key, Offload* hasher)
    : runtime_(runtime),
      config_(config),
      accounts_(redis, config.economy),
      authenticator_(runtime, config, accounts_, hasher),
      transport_(transport),
      connections_(runtime.self().index, config.limits.connections_per_gate, counters),
      input_rate_(config.limits.inputs_per_second, burst),
      input_byte_rate_(config.limits.input_bytes_per_second, burst),
      request_rate_(config.limits.requests_per_second, burst),
      paused_rooms_(burst),
      kept_key_(kept_key),
      signing_key_(kept_key != nullptr ? kept_key->load() : std::nullopt) {
    append(refusal_, frames_.build(fatal_error(wire::ErrorCode::server_full)));
}

ConnectionId Gate::on_connected(Origin origin) {
    if (!origins_.connect(origin, runtime_.now())) {
        count_refusal(wire::ErrorCode::server_full);
        return ConnectionId::none;
    }
    Connection* connection = connections_.open(runtime_.now());
    if (connection == nullptr) {
        origins_.disconnect(origin, runtime_.now());
        count_refusal(wire::ErrorCode::server_full);
        return ConnectionId::none;
    }
    // Refusing the newcomer instead would let idle sockets lock every player out.
    while (anonymous_.size() >= config_.limits.anonymous_per_gate) {
        count_refusal(wire::ErrorCode::server_full);
        close(*connections_.find(anonymous_.front()), refusal_);
    }
    list_as_anonymous(*connection);
    connection->origin = origin;
    connection->deadline = runtime_.now() + config_.timeouts.login;
    return connection->id;
}

void Gate::on_closed(ConnectionId id) {
    Connection* connection = connections_.find(id);
    if (connection == nullptr) return;
    withdraw(*connection);
    origins_.disconnect(connection->origin, runtime_.now());
    connections_.release(*connection, runtime_.now());
}

void Gate::on_peer_started(Address peer) {
    if (peer.role != Role::logic) return;
    for (const Connection& connection : connections_.slots()) {
        if (connection.has_session() && runtime_.logic_of(connection.player) == peer)
            announce_session(connection);
    }
}

void Gate::on_record(Address from, Record record) {
    using namespace control;
    if (record.kind == RecordKind::delivery) return deliver(record.bytes);
    dispatch_control<SessionAccepted, SessionRefused, Kick, Redirect, RouteOpened, EnterRefused, RouteClosed,
                     PauseInputs>(record.bytes, [&](const auto& message) { on(from, message); });
}

void Gate::on_turn() {
    if (!blocked_.empty()) retry_blocked();
    if (fetch_key_at_ <= runtime_.now()) fetch_signing_key();
    if (deadline_check_.next() <= runtime_.now()) check_deadlines();
    runtime_.gauges().set(Gauge::connections, connections_.size());
}

TimePoint Gate::next_deadline() const {
    return std::min({connections_.size() != 0 ? deadline_check_.next() : never, fetch_key_at_,
                     blocked_.empty() ? never : runtime_.now() + full_ring_retry});
}

Duration Gate::patience() const { return impatient_routes_ == 0 ? batching_delay : Duration{}; }

Connection* Gate::find_open(ConnectionId id) {
    Connection* connection = connections_.find(id);
    return connection != nullptr && connection->state != State::closing ? connection : nullptr;
}

void Gate::deliver(Bytes record) {
    const std::optional<Delivery> delivery = Delivery::parse(record);
    if (!delivery) return log::error("dropped a malformed delivery of {} bytes", record.size());
    runtime_.gauges().add(Gauge::deliveries, delivery->recipient_count());
    if (delivery->is_for_everyone()) {
        for (Connection& connection : connections_.slots()) {
            if (connection.is_logged_in()) write(connection, delivery->frames());
        }
    }
    for (std::size_t i = 0; i < delivery->recipient_count(); ++i) {
        Connection* connection = connections_.find(delivery->recipient(i));
        if (connection == nullptr || !connection->is_logged_in()) continue;
        if (delivery->room() == RoomId::none || delivery->room() == connection->route.room)
            write(*connection, delivery->frames());
    }
}

void Gate::write(Connection& connection, Bytes frames) {
    if (!transport_.write(connection.id, frames)) fail(connection, wire::ErrorCode::too_slow);
}

void Gate::refuse(Connection& connection, std::uint32_t request, wire::ErrorCode code,
                  std::string_view detail) {
    if (!connection.refusals.take(tolerated_refusals, runtime_.now())) {
        if (connection.is_logged_in() && flooders_.size() < slots_per_gate)
            flooders_[connection.player] = {connection.inputs, connection.input_bytes,
                                            runtime_.now() + burst};
        return fail(connection, wire::ErrorCode::rate_limited);
    }
    count_refusal(code);
    write(connection, frames_.build(client_error(code, detail), request));
}

void Gate::fail(Connection& connection, wire::ErrorCode code, std::string_view detail) {
    count_refusal(code);
    close(connection, frames_.build(fatal_error(code, detail)));
}

void Gate::close(Connection& connection, Bytes final_frame) {
    if (connection.state == State::closing) return;
    transport_.close(connection.id, final_frame);
    withdraw(connection);
}

void Gate::withdraw(Connection& connection) {
    if (connection.route) {
        control_.send(Address::room(connection.route.server),
                      control::DroppedT{.room = connection.route.room, .connection = connection.id});
        set_route(connection, {});
    }
    if (connection.has_session()) {
        control_.send(runtime_.logic_of(connection.player),
                      control::SessionClosedT{.player = connection.player, .connection = connection.id});
    }
    unlist_as_anonymous(connection);
    connection.state = State::closing;
}

void Gate::check_deadlines() {
    const TimePoint now = runtime_.now();
    // After a freeze of this process, clients' frames are still in their sockets.
    const bool was_frozen = now - deadline_check_.next() > 1s;
    deadline_check_.is_due(now);
    std::erase_if(flooders_, [now](const auto& entry) { return entry.second.repaid_at <= now; });
    paused_rooms_.release(now, blocked_);
    std::bitset<max_room_servers> gone;
    for (std::size_t server = 0; server < gone.size(); ++server) {
        gone[server] =
            runtime_.has_ever_run(Address::room(server)) && runtime_.is_gone(Address::room(server));
    }
    for (Connection& connection : connections_.slots()) {
        if (connection.state == State::unused || connection.state == State::closing) continue;
        if (gone[connection.route.server]) set_route(connection, {});
        if (was_frozen || connection.blocked || connection.awaits_answer()) {
            connection.deadline = std::max(connection.deadline, now + 1s);
        }
        if (connection.awaits_answer() && connection.answer_by <= now && !was_frozen) {
            give_up_answer(connection, wire::ErrorCode::try_again);
        } else if (connection.deadline <= now) {
            fail(connection, wire::ErrorCode::timed_out);
        }
    }
}

}  // namespace ringside
