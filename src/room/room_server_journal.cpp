// Journals each room's events, takes its checkpoints, and brings it back after a restart.

#include "base/log.h"
#include "process/game_guard.h"
#include "room/room_server.h"

namespace ringside {
namespace {

// These two bound what a recovery runs again. Rooms open at different times, which staggers their
// checkpoints.
constexpr Duration checkpoint_interval = 5s;
constexpr Duration max_unsaved_work = 50ms;
// A checkpoint of several times this size costs more, so it is taken that many times less often.
constexpr std::size_t large_checkpoint_bytes = std::size_t{2} << 20;
// A room that gathers for long flushes early past this, so that it can be saved.
constexpr std::size_t urgent_journal_bytes = std::size_t{1} << 20;

const GameType missing_game;

Duration::rep checkpoint_weight(const Journal& journal) {
    return static_cast<Duration::rep>(1 + journal.checkpoint_bytes() / large_checkpoint_bytes);
}

bool has_much_unsaved(const Journal& journal, Duration work) {
    return work > max_unsaved_work * checkpoint_weight(journal);
}

/// Whether players need a gap and a snapshot in place of what follows the mark. It would have a hole before
/// it, or repeat a Gap whose snapshot the client then drops as seen.
bool lacks_output(const Journal& journal) {
    const std::size_t mark = journal.published().offset;
    Bytes rest = journal.events().subspan(std::min(mark, journal.events().size()));
    while (const std::optional<RoomEvent> event = take_event(rest)) {
        if (event->kind == EventKind::resync) return true;
    }
    return mark == 0;
}

}  // namespace

Duration RoomServer::run(Hosted& hosted, EventKind kind, Bytes head, Bytes tail) {
    Journal& journal = hosted.journal;
    const RoomState& state = hosted.room->state();
    const std::size_t offset = journal.events().size();
    const RoomEvent event = journal.append(kind, state.output_hash, head, tail);
    {
        const GameGuard guard{journal.blame(), offset, hosted.room->subject()};
        play_event(*hosted.room, event);
    }
    count(hosted);
    const Duration time = shares_.charge(hosted.share, hosted.room->output().take_cost());
    hosted.unsaved_work += time;
    if (!hosted.is_busy && hosted.room->has_searches_due()) mark_busy(hosted);
    if (kind == EventKind::resync) context_.runtime.gauges().add(Gauge::gaps);
    // What other events send is not gathered, so it is marked as sent at once.
    const bool may_wait =
        (kind == EventKind::input || kind == EventKind::tick || kind == EventKind::searches) && !state.closed;
    const bool must_be_saved = offset > journal.checkpoint_bytes() + urgent_journal_bytes ||
                               has_much_unsaved(journal, hosted.unsaved_work);
    if (!may_wait || state.mode.flush == 0ms || must_be_saved) flush_soon(hosted);
    if (state.failed && !std::exchange(hosted.keeps_replay, true))
        log::info("keeping {:016x}.replay", raw(journal.room()));
    return time;
}

void RoomServer::on_published() {
    if (flushing_.empty()) return;
    const Runtime& runtime = context_.runtime;
    bool has_backlog = false;
    for (unsigned gate = 0; gate < max_gates; ++gate) {
        has_backlog = has_backlog || (runtime.has_ever_run(Address::gate(gate)) &&
                                      runtime.backlog(Address::gate(gate)) != 0);
    }
    for (Hosted* hosted : flushing_) {
        const bool is_published = !has_backlog && hosted->room->output().gaps().empty();
        if (is_checkpoint_due(*hosted)) {
            checkpoint(*hosted, is_published);
        } else if (is_published) {
            hosted->journal.mark_published(hosted->room->state().output_hash);
        }
        hosted->is_flushing = false;
    }
    flushing_.clear();
}

bool RoomServer::is_checkpoint_due(const Hosted& hosted) const {
    return hosted.checkpoint_at <= context_.runtime.now() || hosted.journal.is_filling() ||
           has_much_unsaved(hosted.journal, hosted.unsaved_work);
}

void RoomServer::checkpoint(Hosted& hosted, bool is_published) {
    Journal& journal = hosted.journal;
    saved_.clear();
    try {
        std::optional<GameGuard> guard;
        if (hosted.room->game() != nullptr)
            guard.emplace(journal.blame(), GameGuard::saving, hosted.room->subject());
        hosted.room->save(saved_);
        if (saved_.size() > EventHeader::max_size) throw std::length_error{"the room takes over 256 MiB"};
    } catch (const std::exception& error) {
        log::error({.room = journal.room()}, "the room is aborted, since its game cannot be saved: {}",
                   error.what());
        hosted.keeps_replay = true;
        return abort(hosted, wire::RefundReason::room_aborted);
    }
    archive(hosted);
    routes_.clear();
    hosted.room->save_routes(routes_);
    journal.checkpoint(saved_, hosted.room->state().output_hash, is_published, routes_);
    hosted.checkpoint_at = context_.runtime.now() + checkpoint_interval * checkpoint_weight(journal);
    hosted.unsaved_work = {};
}

void RoomServer::archive(Hosted& hosted) {
    if (!hosted.keeps_replay || replays_ == nullptr) return;
    const std::optional<Map> map = hosted.room ? context_.maps.find(hosted.room->state().map) : std::nullopt;
    Buffer events;
    hosted.journal.copy_for_replay(events);
    const Bytes packed_map = map ? map->packed() : Bytes{};
    Bytes rest = events;
    const std::optional<RoomEvent> first = take_event(rest);
    const CheckpointShapes shapes =
        first && hosted.room ? read_checkpoint_shapes(first->bytes) : hosted.archived_shapes;
    if (shapes != hosted.archived_shapes) {
        hosted.archived_shapes = shapes;
        for (const shape::Hash hash : {shapes.room, shapes.state, shapes.saved_data}) {
            if (const shape::Shape* shape = context_.shapes.find(hash))
                replays_->store(hosted.journal.room(), packed_map,
                                {ReplayChunk::of_shape, bytes_of(shape->text())});
        }
    }
    replays_->store(hosted.journal.room(), packed_map, {hosted.journal.sequence(), events});
}

/// Checkpoints name their shapes by hashes, which a successor from another build must be able to look up.
void RoomServer::share_shapes() {
    for (const std::string& text : memory_.shapes()) context_.shapes.add(text);
    for (const auto& [name, type] : catalog_.games) {
        const CheckpointShapes& own = context_.shapes_of(type).own();
        for (const shape::Hash hash : {own.room, own.state, own.saved_data}) {
            if (const shape::Shape* shape = context_.shapes.find(hash)) memory_.keep_shape(shape->text());
        }
    }
}

void RoomServer::recover(RoomId id, RoomMemory::Region region) {
    if (region.size() < Journal::least_region_bytes) {
        log::error({.room = id}, "the room is lost, since its journal is cut short");
        return memory_.release(id);
    }
    Hosted& hosted = add(id, {memory_, id, region});
    hosted.journal.blame().count_death();
    context_.withholds_results = true;
    const std::string fault = rebuild(hosted);
    context_.withholds_results = false;
    context_.mute(false);
    if (!hosted.room) {
        log::error({.room = id}, "the room is lost, since {}", fault);
        return remove(hosted);
    }
    const RoomState& state = hosted.room->state();
    // The last process has charged the room for that output.
    hosted.room->output().take_cost();
    hosted.keeps_replay = config_.replays.enabled || state.failed || !fault.empty();
    if (fault.empty()) {
        const bool has_gap = lacks_output(hosted.journal);
        hosted.room->announce_seats(has_gap);
        for (const Seat seat : has_gap ? state.connected : SeatSet{})
            run(hosted, EventKind::resync, object_bytes(seat));
    } else {
        log::error({.room = id}, "the room is aborted, since {}; keeping its replay", fault);
        context_.runtime.gauges().add(Gauge::rooms_failed);
        archive(hosted);
        hosted.keeps_replay = false;
        {
            // Should the game's destructor crash too, the next recovery does without the game.
            const GameGuard guard{hosted.journal.blame(), 0, hosted.room->subject()};
            hosted.room->repeat_endings();
            hosted.room->abort(wire::RefundReason::room_aborted);
        }
        checkpoint(hosted, true);
    }
    hosted.journal.blame().failed_event = 0;
    // The watchdog may cut a long recovery short. The next one then need not run this room's events again.
    if (context_.runtime.stopwatch() - context_.runtime.now() > config_.timeouts.watchdog / 2) {
        hosted.room->output().flush();
        checkpoint(hosted, false);
    }
    if (hosted.journal.waiting_bytes() != 0 || hosted.room->has_searches_due()) mark_busy(hosted);
    count(hosted);
    flush_soon(hosted);
    timers_.push(context_.runtime.now(), hosted.handle);
}

std::string RoomServer::rebuild(Hosted& hosted) {
    Journal& journal = hosted.journal;
    Bytes events = journal.events();
    const std::optional<RoomEvent> first = take_event(events);
    const std::optional<RoomEvent> routes = take_event(events);
    if (!first || !routes) return "its journal is damaged";
    SavedRoom saved;
    const auto load = [&](SavedRoom room, const GameType& type) {
        hosted.room =
            std::make_unique<LiveRoom>(context_, raw(hosted.handle), std::move(room), type, routes->bytes);
    };
    try {
        saved = read_checkpoint(context_.shapes, first->bytes);
        // Without its game, a room can still refund its players.
        load({.state = saved.state}, missing_game);
    } catch (const std::exception&) {
        return "its checkpoint cannot be read";
    }

    const std::uint32_t blamed = journal.blame().failed_event;
    const auto type = catalog_.games.find(saved.state.mode.game);
    if (blamed == 1) return "its game failed while it was being recovered";
    if (type == catalog_.games.end() || type->second.version != saved.state.game_version)
        return "this binary has another version of its game, or none";
    if (saved.state.map != MapId::none && !context_.maps.find(saved.state.map)) return "its map is gone";
    try {
        const GameGuard guard{
            journal.blame(), 0, {.game = type->first, .room = journal.room(), .room_time = saved.state.now}};
        load(std::move(saved), type->second);
    } catch (const std::exception& error) {
        return fmt::format("its game cannot be loaded: {}", error.what());
    }
    const std::size_t end = journal.events().size();
    const std::string fault =
        replay_events(hosted, events, blamed != 0 ? std::min<std::size_t>(blamed - 1, end) : end);
    return fault.empty() && blamed != 0 ? "its game crashed, looped or blocked" : fault;
}

/// Up to the offset `end`. Only what follows the mark is sent again.
std::string RoomServer::replay_events(Hosted& hosted, Bytes events, std::size_t end) {
    const Journal& journal = hosted.journal;
    const Journal::Mark mark = journal.published();
    LiveRoom& room = *hosted.room;
    const std::vector<SeatEnding> trusted = room.state().endings;
    const auto differs = [&] {
        room.disown_endings(trusted);
        return fmt::format(
            "its game came out differently by tick {}: it is not deterministic, or its save misses something",
            room.state().now / tick_length);
    };
    const bool has_gap = lacks_output(journal);
    context_.control.mute(mark.offset != 0);
    context_.fan_out.mute(true);
    while (true) {
        const std::size_t offset = journal.events().size() - events.size();
        if (offset == mark.offset) {
            room.output().flush();
            if (room.state().output_hash != mark.hash) return differs();
            context_.control.mute(false);
            context_.fan_out.mute(has_gap);
        }
        if (offset >= end) {
            room.output().flush();
            return {};
        }
        const std::optional<RoomEvent> event = take_event(events);
        if (event && event->hash != room.state().output_hash) {
            // None of that may reach a player.
            context_.mute(true);
            room.output().flush();
            return differs();
        }
        const GameGuard guard{journal.blame(), offset, room.subject()};
        if (!event || !play_event(room, *event)) return "its journal is damaged";
    }
}

}  // namespace ringside
