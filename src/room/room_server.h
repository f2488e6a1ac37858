#pragma once

#include <ringside/server.h>
#include <tsl/robin_map.h>

#include <deque>

#include "base/slab.h"
#include "base/timer_queue.h"
#include "config/config.h"
#include "room/fair_share.h"
#include "room/journal/journal.h"
#include "room/live/live_room.h"
#include "room/replay/replay_file.h"

namespace ringside {

/// One room process: it opens rooms, journals and routes their events, and keeps their time.
class RoomServer final : public Service {
public:
    /// Carries on with the rooms that `memory` holds. With no `replays`, none are kept.
    RoomServer(Runtime& runtime, const Config& config, const Catalog& catalog, const MapCache& maps,
               RoomMemory& memory, ReplaySink* replays = nullptr);

    void on_peer_started(Address peer) override;
    void on_record(Address from, Record record) override;
    void on_turn() override;
    void on_published() override;
    [[nodiscard]] TimePoint next_deadline() const override;
    /// A process that was added to a running host leaves for good, so it plays its matches out first.
    bool wind_down(bool hurry) override;
    void hand_over() override;

    /// For checks from outside, such as the simulator's.
    template <class Visit>
    void for_each_room(Visit visit) {
        rooms_.for_each([&](Handle, const Hosted& hosted) { visit(hosted.room->state()); });
    }

private:
    enum class Handle : std::uint32_t {};

    struct Hosted {
        Journal journal;
        std::unique_ptr<LiveRoom> room;
        Handle handle{};
        /// Ticks and flushes are counted from the room's opening, so a late one delays no other.
        Duration flush_at{};
        TimePoint checkpoint_at;
        TimePoint repeat_endings_at;
        FairShare::Account share;
        /// The time that its events have taken since the checkpoint, which a recovery would spend again.
        Duration unsaved_work{};
        /// Until when the gates were asked to hold its inputs back. Zero: they were not.
        TimePoint paused_until;
        /// It is in `busy_`.
        bool is_busy = false;
        /// It is in `flushing_`.
        bool is_flushing = false;
        bool keeps_replay = false;
        /// Those that this process has last written to its replay file.
        CheckpointShapes archived_shapes;
        bool counted_open = false;
        std::size_t counted_endings = 0;
    };

    // room_server.cpp: routing and time.
    Hosted* find(RoomId id);
    Hosted* find(const RoomKey& key);
    Hosted& add(RoomId id, Journal journal);
    void remove(Hosted& hosted);
    [[nodiscard]] const Mode* find_mode(std::string_view name) const;
    Hosted* open(const control::ReserveT& reserve);
    TimePoint next_opening_time();

    void on_input(Record record);
    /// An input, a LeaveRoom or a Dropped.
    void run_record(Hosted& hosted, Record record);
    void on(Address from, const control::ReserveT& reserve, Bytes bytes);
    void on(Address from, const control::AnnounceT& announce, Bytes bytes);
    void on(Address from, const control::CheckRoomT& check, Bytes bytes);
    void on(Address from, const control::CloseRoomT& close, Bytes bytes);
    void on(Address from, const control::SaveRoomT& save, Bytes bytes);
    template <class Control>
    void on(Address from, const Control& message, Bytes bytes);
    void on_missing_room(Address from, const control::SeatRequestT& request);
    void on_missing_room(Address from, const control::EnterRoomT& enter);
    void on_missing_room(Address /*from*/, const control::LeaveRoomT& leaving) {
        context_.close_route(leaving.connection, leaving.room);
    }
    void on_missing_room(Address /*from*/, const auto& /*message*/) {}

    void count(Hosted& hosted);
    void save_soon(Hosted& hosted);
    void flush_soon(Hosted& hosted);
    void on_timer(Hosted& hosted);
    [[nodiscard]] bool is_tick_due(const Hosted& hosted) const;
    /// Like the other steps of `serve`, it returns false when there is nothing to run.
    bool run_tick(Hosted& hosted);
    void tend(Hosted& hosted);
    void announce();
    [[nodiscard]] TimePoint leave_by() const {
        return std::min(leave_by_, context_.runtime.own_drain_deadline());
    }
    [[nodiscard]] bool takes_no_players() const {
        return leave_by() != never || context_.runtime.is_draining();
    }

    // room_server_share.cpp: what keeps one room from slowing the others.
    [[nodiscard]] bool may_run(const Hosted& hosted) const;
    void mark_busy(Hosted& hosted);
    /// Runs a gate's record now, or once those before it have run.
    void take_in_order(Hosted& hosted, Record record);
    bool run_waiting(Hosted& hosted);
    bool run_searches(Hosted& hosted);
    void serve_busy_rooms();
    void serve(Hosted& hosted);
    void pause_inputs(Hosted& hosted);
    void tell_gates_to_pause(const Hosted& hosted, Millis length);

    // room_server_journal.cpp: what lets a room outlive the process.
    /// Journals the event, and then applies it. Returns the time that it took.
    Duration run(Hosted& hosted, EventKind kind, Bytes head = {}, Bytes tail = {});
    void abort(Hosted& hosted, wire::RefundReason reason) {
        run(hosted, EventKind::abort, object_bytes(reason));
    }
    [[nodiscard]] bool is_checkpoint_due(const Hosted& hosted) const;
    void checkpoint(Hosted& hosted, bool is_published);
    void archive(Hosted& hosted);
    void share_shapes();
    void recover(RoomId id, RoomMemory::Region region);
    /// Returns why the room cannot go on, or nothing.
    std::string rebuild(Hosted& hosted);
    std::string replay_events(Hosted& hosted, Bytes events, std::size_t end);

    RoomContext context_;
    const Config& config_;
    const Catalog& catalog_;
    RoomMemory& memory_;
    ReplaySink* replays_;
    Slab<Handle, Hosted> rooms_;
    tsl::robin_map<RoomId, Handle> by_id_;
    /// Exactly one entry for each room, and a room is removed only when its entry fires.
    TimerQueue<Handle> timers_;
    /// Rooms whose output leaves in this turn.
    std::vector<Hosted*> flushing_;
    FairShare shares_{context_.runtime, config_.processes.gates};
    /// Rooms whose work waits for their turn, in the order of their turns.
    std::deque<Hosted*> busy_;
    /// Scratch space.
    Buffer saved_;
    Buffer routes_;
    Buffer waiting_;
    TimePoint last_turn_;
    /// When the process started, or last ran again after a stall.
    TimePoint resumed_at_;
    std::size_t open_rooms_ = 0;
    std::size_t endings_ = 0;
    std::uint32_t rooms_opened_ = 0;
    TimePoint leave_by_ = never;
    bool announced_full_ = false;
};

}  // namespace ringside
