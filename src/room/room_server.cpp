#include "room/room_server.h"

#include "base/log.h"

namespace ringside {
namespace {

// Rooms take turns in steps of this, which spreads their sends over the tick yet lets them share wake-ups.
constexpr Duration phase_step = 5ms;
constexpr Duration ending_retry = 2s;

}  // namespace

RoomServer::RoomServer(Runtime& runtime, const Config& config, const Catalog& catalog, const MapShelf& maps)
    : context_(runtime, maps), config_(config), catalog_(catalog) {
    announce();
}

RoomServer::Hosted* RoomServer::find(RoomId id) {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? &rooms_[found->second] : nullptr;
}

RoomServer::Hosted* RoomServer::find(const RoomKey& key) {
    Hosted* hosted = find(key.id());
    return hosted != nullptr && hosted->room->state().key == key ? hosted : nullptr;
}

void RoomServer::on_peer_started(Address peer) {
    if (peer.role == Role::match) return announce();
    rooms_.for_each([&](Handle, Hosted& hosted) {
        if (peer.role == Role::gate) {
            hosted.room->drop_gate(peer.index);
            after_event(hosted);
        } else {
            hosted.room->repeat_endings();
        }
    });
}

void RoomServer::announce() {
    rooms_.for_each([](Handle, const Hosted& hosted) {
        if (!hosted.room->state().closed) hosted.room->report_status();
    });
    context_.control.send(
        Address::match(),
        control::ServerReadyT{.capacity = is_leaving() ? 0 : config_.limits.rooms_per_process});
}

bool RoomServer::wind_down(bool hurry) {
    const Runtime& runtime = context_.runtime;
    // One of the host's own number is started again, and a stopping host has had its grace.
    if (runtime.self().index < config_.processes.rooms || runtime.is_draining()) return true;
    const bool is_news = !is_leaving();
    leave_by_ = std::min(leave_by_, runtime.now() + (hurry ? 0ms : config_.timeouts.shutdown));
    if (is_news) announce();
    return (!is_news && rooms_.size() == 0) || runtime.now() > leave_by_ + config_.timeouts.watchdog;
}

template <class Message>
void RoomServer::on(Address from, const Message& message) {
    Hosted* hosted = find(message.room);
    if (hosted == nullptr) return on_missing_room(from, message);
    hosted->room->on(message);
    after_event(*hosted);
}

void RoomServer::on_record(Address from, Record record) {
    using namespace control;
    if (record.kind == RecordKind::input) return on_input(from, record.bytes);
    dispatch_control<Reserve, Release, Announce, CheckRoom, SeatRequest, SeatRevoke, SeatAbandon,
                     ResultStored, EnterRoom, LeaveRoom, Dropped>(
        record.bytes, [&](const auto& message) { on(from, message); });
}

void RoomServer::on_input(Address from, Bytes record) {
    if (record.size() < sizeof(InputHeader)) return log::error("dropped a malformed input");
    const auto header = read_object<InputHeader>(record);
    Hosted* hosted = rooms_.find(Handle{header.handle()});
    const RoomState* state = hosted != nullptr ? &hosted->room->state() : nullptr;
    if (state == nullptr || state->key.id() != header.room() || !state->connected.contains(header.seat()) ||
        state->seats[header.seat()].connection != header.connection()) {
        context_.control.try_send(
            from, control::RouteClosedT{.connection = header.connection(), .room = header.room()});
        return;
    }
    hosted->room->on_input(header, record.subspan(sizeof header));
    after_event(*hosted);
}

void RoomServer::on(Address from, const control::ReserveT& reserve) {
    Hosted* hosted = is_leaving() ? nullptr : find(reserve.room);
    if (hosted == nullptr && !is_leaving()) hosted = open(reserve);
    if (hosted == nullptr) {
        return context_.control.send(
            from, control::RoomStatusT{.room = reserve.room, .closed = true, .serial = reserve.serial});
    }
    hosted->room->on(reserve);
    after_event(*hosted);
}

void RoomServer::on(Address /*from*/, const control::AnnounceT& /*announce*/) { announce(); }

void RoomServer::on(Address from, const control::CheckRoomT& check) {
    if (Hosted* hosted = find(check.room)) return hosted->room->report_status();
    context_.control.send(from, control::RoomStatusT{.room = check.room, .closed = true});
}

void RoomServer::on_missing_room(Address from, const control::SeatRequestT& request) {
    context_.control.send(from, control::SeatDeniedT{.claim = request.claim, .room = request.room});
}

void RoomServer::on_missing_room(Address from, const control::EnterRoomT& enter) {
    context_.control.send(from,
                          control::EnterRefusedT{.connection = enter.connection, .request = enter.request});
}

RoomServer::Hosted* RoomServer::open(const control::ReserveT& reserve) {
    if (reserve.mode.empty() || by_id_.contains(reserve.room.id()) ||
        open_rooms_ >= config_.limits.rooms_per_process || context_.runtime.is_draining()) {
        return nullptr;
    }
    const auto mode = config_.modes.find(reserve.mode);
    const auto type =
        mode != config_.modes.end() ? catalog_.games.find(mode->second.game) : catalog_.games.end();
    if (type == catalog_.games.end()) {
        log::error("cannot open a room: this process lacks the mode {} or its game", reserve.mode);
        return nullptr;
    }
    RoomState state{.key = reserve.room,
                    .mode = mode->second,
                    .code = reserve.code,
                    .map = context_.maps.of_mode(reserve.mode),
                    .enter_timeout = config_.timeouts.enter,
                    .reconnect_timeout = config_.timeouts.reconnect,
                    .random = reserve.seed};
    const Handle handle = rooms_.insert({.opened_at = next_opening_time()});
    Hosted& hosted = rooms_[handle];
    hosted.room = std::make_unique<LiveRoom>(context_, raw(handle), std::move(state), type->second);
    by_id_[reserve.room.id()] = handle;
    timers_.push(context_.runtime.now(), handle);
    return &hosted;
}

TimePoint RoomServer::next_opening_time() {
    const Duration phase = rooms_opened_++ * phase_step;
    const TimePoint now = context_.runtime.now();
    return now - (now.time_since_epoch() + phase) % tick_length;
}

void RoomServer::after_event(Hosted& hosted) {
    const RoomState& state = hosted.room->state();
    if (state.mode.flush == 0ms && !std::exchange(hosted.is_dirty, true)) dirty_.push_back(&hosted);
    open_rooms_ += (state.closed ? 0 : 1) - (std::exchange(hosted.counted_open, !state.closed) ? 1 : 0);
    endings_ += state.endings.size() - std::exchange(hosted.counted_endings, state.endings.size());
}

void RoomServer::on_turn() {
    for (Hosted* hosted : dirty_) {
        hosted->is_dirty = false;
        hosted->room->output().flush();
    }
    dirty_.clear();
    while (const auto timer = timers_.pop_due(context_.runtime.now()))
        on_timer(timer->key, rooms_[timer->key]);

    Gauges& gauges = context_.runtime.gauges();
    gauges.set(Gauge::rooms, open_rooms_);
    gauges.set(Gauge::unconfirmed_results, endings_);
}

void RoomServer::on_timer(Handle handle, Hosted& hosted) {
    LiveRoom& room = *hosted.room;
    const RoomState& state = room.state();
    const Duration age = context_.runtime.now() - hosted.opened_at;
    // This is in no list of dirty rooms, and is flushed below.
    hosted.is_dirty = true;
    if (state.now + tick_length <= age) {
        while (state.now + tick_length <= age) room.tick();
        tend(hosted);
    }
    after_event(hosted);
    hosted.is_dirty = false;

    const Millis flush = state.mode.flush > 0ms ? state.mode.flush : tick_length;
    if (hosted.flush_at <= age) {
        room.output().flush();
        hosted.flush_at = age - age % flush + flush;
    }
    if (state.closed && state.endings.empty()) {
        by_id_.erase(state.key.id());
        return rooms_.erase(handle);
    }
    timers_.push(hosted.opened_at + std::min<Duration>(state.now + tick_length, hosted.flush_at), handle);
}

void RoomServer::tend(Hosted& hosted) {
    LiveRoom& room = *hosted.room;
    const RoomState& state = room.state();
    Runtime& runtime = context_.runtime;

    if (runtime.is_draining() && !state.closed) {
        const bool is_deserted = state.connected.empty() && state.now > 1s;
        if (is_deserted || runtime.drain_deadline() <= runtime.now())
            room.abort(wire::RefundReason::shutting_down);
    }
    if (leave_by_ <= runtime.now() && !state.closed) room.abort(wire::RefundReason::shutting_down);
    for (const Seat seat : SeatSet{room.output().gaps()}) {
        if (runtime.backlog(Address::gate(agent_of(state.seats[seat].connection))) == 0) room.resync(seat);
    }
    if (hosted.counted_endings == 0 || hosted.repeat_endings_at <= runtime.now()) {
        if (hosted.counted_endings != 0) room.repeat_endings();
        hosted.repeat_endings_at = runtime.now() + ending_retry;
    }
}

}  // namespace ringside
