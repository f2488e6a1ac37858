// A room that has used its share is busy. Its work waits while the other rooms run, and the busy rooms then
// take turns.

#include "room/room_server.h"

namespace ringside {
namespace {

// Past this, the gates are asked at once to hold a room's inputs back, and otherwise at the room's next tick.
constexpr std::size_t pause_at_bytes = std::size_t{128} * 1024;
// A pause ends by itself after this long, so that a room process that dies leaves no player waiting.
constexpr Millis pause_length = 1s;
// Only a gate that is slow to hear of the pause sends this much. The room then runs beyond its share.
constexpr std::size_t max_waiting_bytes = std::size_t{16} << 20;

}  // namespace

bool RoomServer::may_run(const Hosted& hosted) const {
    return !hosted.is_busy && shares_.has_slice_left(hosted.share) && shares_.may_send(hosted.share);
}

void RoomServer::mark_busy(Hosted& hosted) {
    if (!std::exchange(hosted.is_busy, true)) busy_.push_back(&hosted);
}

void RoomServer::take_in_order(Hosted& hosted, Record record) {
    if (may_run(hosted)) return run_record(hosted, record);
    Journal& journal = hosted.journal;
    journal.add_waiting(hosted.room->state().output_hash, object_bytes(record.kind), record.bytes);
    mark_busy(hosted);
    if (journal.waiting_bytes() > pause_at_bytes) pause_inputs(hosted);
    while (journal.waiting_bytes() > max_waiting_bytes) run_waiting(hosted);
}

bool RoomServer::run_waiting(Hosted& hosted) {
    const Bytes oldest = hosted.journal.oldest_waiting();
    if (oldest.empty()) return false;
    // Running it adds to the journal, which may move.
    waiting_.assign(oldest.begin() + sizeof(RecordKind), oldest.end());
    run_record(hosted, {read_object<RecordKind>(oldest), waiting_});
    hosted.journal.drop_oldest_waiting();
    return true;
}

bool RoomServer::run_searches(Hosted& hosted) {
    if (!hosted.room->has_searches_due()) return false;
    run(hosted, EventKind::searches);
    return true;
}

void RoomServer::serve_busy_rooms() {
    if (busy_.empty()) return;
    const TimePoint until = context_.runtime.stopwatch() + FairShare::slice_time;
    for (std::size_t left = busy_.size(); left > 0; --left) {
        const auto next = std::ranges::find_if(
            busy_, [this](const Hosted* hosted) { return shares_.may_send(hosted->share); });
        if (next == busy_.end()) return;
        Hosted& hosted = **next;
        busy_.erase(next);
        serve(hosted);
        if (context_.runtime.stopwatch() >= until) return;
    }
}

void RoomServer::serve(Hosted& hosted) {
    // Each kind of work gets a slice, so that none of them can keep the others out.
    for (const auto step : {&RoomServer::run_tick, &RoomServer::run_waiting, &RoomServer::run_searches}) {
        shares_.begin_slice(hosted.share);
        while (shares_.has_slice_left(hosted.share) && (this->*step)(hosted)) {
        }
    }
    const bool has_waiting = hosted.journal.waiting_bytes() != 0;
    if (!has_waiting && std::exchange(hosted.paused_until, {}) != TimePoint{})
        tell_gates_to_pause(hosted, 0ms);
    hosted.is_busy = false;
    if (has_waiting || is_tick_due(hosted) || hosted.room->has_searches_due()) mark_busy(hosted);
}

void RoomServer::pause_inputs(Hosted& hosted) {
    const TimePoint now = context_.runtime.now();
    if (now + pause_length / 2 < hosted.paused_until) return;
    hosted.paused_until = now + pause_length;
    tell_gates_to_pause(hosted, pause_length);
}

void RoomServer::tell_gates_to_pause(const Hosted& hosted, Millis length) {
    const RoomState& state = hosted.room->state();
    const control::PauseInputsT pause{.room = state.key.id(),
                                      .ms = static_cast<std::uint32_t>(length.count())};
    for (unsigned gate = 0; gate < max_gates; ++gate) {
        if (context_.runtime.has_ever_run(Address::gate(gate)))
            context_.control.send(Address::gate(gate), pause);
    }
}

TimePoint RoomServer::next_deadline() const {
    TimePoint next = timers_.next();
    for (const Hosted* hosted : busy_) next = std::min(next, shares_.may_send_at(hosted->share));
    // The process measures how late it is from this time, so a busy room must not put it in the past.
    return busy_.empty() ? next : std::max(next, context_.runtime.now());
}

}  // namespace ringside
