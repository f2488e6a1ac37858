#include "room/room_server.h"

#include "base/log.h"

namespace ringside {
namespace {

// Rooms take turns in steps of this, which spreads their sends over the tick yet lets them share wake-ups.
constexpr Duration phase_step = 5ms;
constexpr Duration ending_retry = 2s;
constexpr Duration stall = 500ms;
constexpr Duration longest_catch_up = 5s;

}  // namespace

RoomServer::RoomServer(Runtime& runtime, const Config& config, const Catalog& catalog, const MapCache& maps,
                       RoomMemory& memory, ReplaySink* replays)
    : context_(runtime, maps), config_(config), catalog_(catalog), memory_(memory), replays_(replays) {
    context_.modes = &config.modes;
    share_shapes();
    for (const auto& [id, region] : memory.survivors()) recover(id, region);
    if (rooms_.size() != 0) log::info("carrying on with {} rooms", open_rooms_);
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
            run(hosted, EventKind::gate_lost, object_bytes(peer.index));
        } else {
            hosted.room->repeat_endings();
        }
    });
}

void RoomServer::announce() {
    announced_full_ = takes_no_players();
    rooms_.for_each([](Handle, const Hosted& hosted) {
        if (!hosted.room->state().closed) hosted.room->report_status();
    });
    context_.control.send(
        Address::match(),
        control::ServerReadyT{.capacity = announced_full_ ? 0 : config_.limits.rooms_per_process});
}

bool RoomServer::wind_down(bool hurry) {
    const Runtime& runtime = context_.runtime;
    // One of the host's own number is started again, and a stopping host has had its grace.
    if (runtime.self().index < config_.processes.rooms || runtime.is_draining()) return true;
    leave_by_ = std::min(leave_by_, runtime.now() + (hurry ? 0ms : config_.timeouts.shutdown));
    return (announced_full_ && rooms_.size() == 0) || runtime.now() > leave_by_ + config_.timeouts.watchdog;
}

void RoomServer::hand_over() {
    // With no events left to run again, the successor may be another build.
    rooms_.for_each([&](Handle, Hosted& hosted) {
        save_soon(hosted);
        hosted.room->output().flush();
    });
}

template <class Control>
void RoomServer::on(Address from, const Control& message, Bytes bytes) {
    Hosted* hosted = find(message.room);
    if (hosted == nullptr) return on_missing_room(from, message);
    // A player's going must not overtake that player's last inputs.
    if (std::is_same_v<Control, control::LeaveRoomT> || std::is_same_v<Control, control::DroppedT>)
        return take_in_order(*hosted, {RecordKind::control, bytes});
    run(*hosted, EventKind::control, bytes);
}

void RoomServer::on_record(Address from, Record record) {
    using namespace control;
    if (record.kind == RecordKind::input) return on_input(record);
    dispatch_control<Reserve, Release, Announce, CheckRoom, CloseRoom, SaveRoom, SeatRequest, SeatRevoke,
                     SeatAbandon, ResultStored, EnterRoom, LeaveRoom, Dropped>(
        record.bytes, [&](const auto& message) { on(from, message, record.bytes); });
}

void RoomServer::on_input(Record record) {
    if (record.bytes.size() < sizeof(InputHeader)) return log::error("dropped a malformed input");
    const auto header = read_object<InputHeader>(record.bytes);
    Hosted* hosted = rooms_.find(Handle{header.handle()});
    // Inputs that waited through a restart have the handles of the last process.
    if (hosted == nullptr || hosted->room->state().key.id() != header.room()) hosted = find(header.room());
    if (hosted == nullptr) return context_.close_route(header.connection(), header.room());
    take_in_order(*hosted, record);
}

void RoomServer::run_record(Hosted& hosted, Record record) {
    if (record.kind == RecordKind::control) {
        run(hosted, EventKind::control, record.bytes);
        return;
    }
    const auto header = read_object<InputHeader>(record.bytes);
    const RoomState& state = hosted.room->state();
    if (!state.connected.contains(header.seat()) ||
        state.seats[header.seat()].connection != header.connection())
        return context_.close_route(header.connection(), header.room());
    run(hosted, EventKind::input, object_bytes(InputStub{header.number(), header.seat(), header.type()}),
        record.bytes.subspan(sizeof header));
}

void RoomServer::on(Address from, const control::ReserveT& reserve, Bytes bytes) {
    Hosted* hosted = takes_no_players() ? nullptr : find(reserve.room);
    const Mode* mode = hosted != nullptr ? &hosted->room->state().mode : find_mode(reserve.mode);
    if (mode != nullptr && mode->fee != reserve.fee)
        return context_.control.send(from,
                                     control::WrongFeeT{.serial = reserve.serial, .room = reserve.room});
    if (hosted == nullptr && !takes_no_players()) hosted = open(reserve);
    if (hosted == nullptr) {
        return context_.control.send(
            from, control::RoomStatusT{.room = reserve.room, .closed = true, .serial = reserve.serial});
    }
    run(*hosted, EventKind::control, bytes);
}

void RoomServer::on(Address /*from*/, const control::AnnounceT& /*announce*/, Bytes /*bytes*/) { announce(); }

void RoomServer::on(Address from, const control::CheckRoomT& check, Bytes /*bytes*/) {
    if (Hosted* hosted = find(check.room)) return hosted->room->report_status();
    context_.control.send(from, control::RoomStatusT{.room = check.room, .closed = true});
}

void RoomServer::on(Address /*from*/, const control::CloseRoomT& close, Bytes /*bytes*/) {
    if (Hosted* hosted = find(close.room)) abort(*hosted, wire::RefundReason::closed_by_operator);
}

void RoomServer::on(Address /*from*/, const control::SaveRoomT& save, Bytes /*bytes*/) {
    if (Hosted* hosted = find(save.room)) save_soon(*hosted);
}

void RoomServer::save_soon(Hosted& hosted) {
    hosted.checkpoint_at = {};
    flush_soon(hosted);
}

void RoomServer::on_missing_room(Address from, const control::SeatRequestT& request) {
    context_.control.send(from, control::SeatDeniedT{.claim = request.claim, .room = request.room});
}

void RoomServer::on_missing_room(Address from, const control::EnterRoomT& enter) {
    context_.control.send(from,
                          control::EnterRefusedT{.connection = enter.connection, .request = enter.request});
}

const Mode* RoomServer::find_mode(std::string_view name) const {
    const auto found = config_.modes.find(name);
    return found != config_.modes.end() ? &found->second : nullptr;
}

RoomServer::Hosted* RoomServer::open(const control::ReserveT& reserve) {
    if (reserve.mode.empty() || by_id_.contains(reserve.room.id()) ||
        open_rooms_ >= config_.limits.rooms_per_process) {
        return nullptr;
    }
    const Mode* mode = find_mode(reserve.mode);
    const auto type = mode != nullptr ? catalog_.games.find(mode->game) : catalog_.games.end();
    if (type == catalog_.games.end()) {
        log::error("cannot open a room: this process lacks the mode {} or its game", reserve.mode);
        return nullptr;
    }
    RoomState state{.key = reserve.room,
                    .mode = *mode,
                    .code = reserve.code,
                    .game_version = type->second.version,
                    .map = context_.maps.of_mode(reserve.mode),
                    .enter_timeout = config_.timeouts.enter,
                    .reconnect_timeout = config_.timeouts.reconnect,
                    .random = reserve.seed};
    Hosted& hosted = add(reserve.room.id(), {memory_, reserve.room.id(), next_opening_time()});
    hosted.room = std::make_unique<LiveRoom>(context_, raw(hosted.handle), std::move(state), type->second);
    checkpoint(hosted, true);
    if (!hosted.journal.is_shared()) {
        remove(hosted);
        return nullptr;
    }
    hosted.keeps_replay = config_.replays.enabled;
    timers_.push(context_.runtime.now(), hosted.handle);
    return &hosted;
}

RoomServer::Hosted& RoomServer::add(RoomId id, Journal journal) {
    const Handle handle = rooms_.insert({.journal = std::move(journal)});
    by_id_[id] = rooms_[handle].handle = handle;
    return rooms_[handle];
}

void RoomServer::remove(Hosted& hosted) {
    by_id_.erase(hosted.journal.room());
    hosted.journal.release();
    rooms_.erase(hosted.handle);
}

TimePoint RoomServer::next_opening_time() {
    const Duration phase = rooms_opened_++ * phase_step;
    const TimePoint now = context_.runtime.now();
    return now - (now.time_since_epoch() + phase) % tick_length;
}

void RoomServer::count(Hosted& hosted) {
    const RoomState& state = hosted.room->state();
    open_rooms_ += (state.closed ? 0 : 1) - (std::exchange(hosted.counted_open, !state.closed) ? 1 : 0);
    endings_ += state.endings.size() - std::exchange(hosted.counted_endings, state.endings.size());
}

void RoomServer::flush_soon(Hosted& hosted) {
    if (!std::exchange(hosted.is_flushing, true)) flushing_.push_back(&hosted);
}

void RoomServer::on_turn() {
    if (announced_full_ != takes_no_players()) announce();
    const TimePoint now = context_.runtime.now();
    if (now - std::exchange(last_turn_, now) > stall - tick_length) resumed_at_ = now;
    while (const auto timer = timers_.pop_due(now)) on_timer(rooms_[timer->key]);
    serve_busy_rooms();
    for (Hosted* hosted : flushing_) hosted->room->output().flush();

    Gauges& gauges = context_.runtime.gauges();
    gauges.set(Gauge::rooms, open_rooms_);
    gauges.set(Gauge::unconfirmed_results, endings_);
}

void RoomServer::on_timer(Hosted& hosted) {
    const RoomState& state = hosted.room->state();
    const TimePoint now = context_.runtime.now();
    if (state.closed && state.endings.empty() && !hosted.is_flushing && !hosted.is_busy) {
        // The last checkpoint lets a replay confirm how the match ended.
        if (hosted.keeps_replay) checkpoint(hosted, true);
        archive(hosted);
        return remove(hosted);
    }
    // A match that nobody could play for this long goes on where it was.
    if (const Duration behind = now - hosted.journal.opened_at() - state.now; behind > longest_catch_up) {
        hosted.journal.postpone(behind - behind % tick_length);
    }
    const TimePoint opened_at = hosted.journal.opened_at();
    const Duration age = now - opened_at;
    const bool is_new_tick = state.closed || is_tick_due(hosted);
    while (may_run(hosted) && run_tick(hosted)) {
    }
    if (is_tick_due(hosted)) mark_busy(hosted);
    if (is_new_tick) tend(hosted);
    if (state.closed) return timers_.push(now + tick_length, hosted.handle);

    const Millis flush = state.mode.flush > 0ms ? state.mode.flush : tick_length;
    if (hosted.flush_at <= age) {
        flush_soon(hosted);
        hosted.flush_at = age - age % flush + flush;
    }
    const Duration next_tick = age - age % tick_length + tick_length;
    timers_.push(opened_at + std::min(next_tick, hosted.flush_at), hosted.handle);
}

bool RoomServer::is_tick_due(const Hosted& hosted) const {
    const RoomState& state = hosted.room->state();
    return !state.closed && hosted.journal.opened_at() + state.now + tick_length <= context_.runtime.now();
}

bool RoomServer::run_tick(Hosted& hosted) {
    if (!is_tick_due(hosted)) return false;
    // Players can enter a room that is merely busy, so only a stall of the whole process gives them more
    // time.
    const bool is_after_stall = hosted.journal.opened_at() + hosted.room->state().now + stall < resumed_at_;
    const Duration time =
        run(hosted, EventKind::tick, is_after_stall ? object_bytes(is_after_stall) : Bytes{});
    context_.runtime.gauges().tick_time.observe(time);
    return true;
}

void RoomServer::tend(Hosted& hosted) {
    LiveRoom& room = *hosted.room;
    const RoomState& state = room.state();
    Runtime& runtime = context_.runtime;

    if (std::min(runtime.drain_deadline(), leave_by()) <= runtime.now() && !state.closed)
        abort(hosted, wire::RefundReason::shutting_down);
    if (hosted.journal.waiting_bytes() != 0) pause_inputs(hosted);
    for (const Seat seat : SeatSet{room.output().gaps()}) {
        if (runtime.backlog(Address::gate(gate_of(state.seats[seat].connection))) == 0)
            run(hosted, EventKind::resync, object_bytes(seat));
    }
    if (hosted.counted_endings == 0 || hosted.repeat_endings_at <= runtime.now()) {
        if (hosted.counted_endings != 0) room.repeat_endings();
        hosted.repeat_endings_at = runtime.now() + ending_retry;
    }
}

}  // namespace ringside
