#pragma once

#include <ringside/server.h>
#include <tsl/robin_map.h>

#include "base/config.h"
#include "base/slab.h"
#include "base/timer_queue.h"
#include "room/live_room.h"

namespace ringside {

/// One room process: it opens rooms, routes events to them, and keeps their time.
class RoomServer final : public Service {
public:
    RoomServer(Runtime& runtime, const Config& config, const Catalog& catalog, const MapShelf& maps);

    void on_peer_started(Address peer) override;
    void on_record(Address from, Record record) override;
    void on_turn() override;
    [[nodiscard]] TimePoint next_deadline() const override { return timers_.next(); }
    /// A process that was added to a running host leaves for good, so it plays its matches out first.
    bool wind_down(bool hurry) override;

    /// For checks from outside, such as the simulator's.
    template <class Visit>
    void for_each_room(Visit visit) {
        rooms_.for_each([&](Handle, const Hosted& hosted) { visit(hosted.room->state()); });
    }

private:
    enum class Handle : std::uint32_t {};

    struct Hosted {
        std::unique_ptr<LiveRoom> room;
        /// Ticks and flushes are counted from here, so a late one delays no other.
        TimePoint opened_at;
        Duration flush_at{};
        TimePoint repeat_endings_at;
        bool is_dirty = false;
        bool counted_open = false;
        std::size_t counted_endings = 0;
    };

    Hosted* find(RoomId id);
    Hosted* find(const RoomKey& key);
    Hosted* open(const control::ReserveT& reserve);
    TimePoint next_opening_time();

    void on_input(Address from, Bytes record);
    void on(Address from, const control::ReserveT& reserve);
    void on(Address from, const control::AnnounceT& announce);
    void on(Address from, const control::CheckRoomT& check);
    template <class Message>
    void on(Address from, const Message& message);
    void on_missing_room(Address from, const control::SeatRequestT& request);
    void on_missing_room(Address from, const control::EnterRoomT& enter);
    void on_missing_room(Address /*from*/, const auto& /*message*/) {}

    void after_event(Hosted& hosted);
    void on_timer(Handle handle, Hosted& hosted);
    void tend(Hosted& hosted);
    void announce();
    [[nodiscard]] bool is_leaving() const { return leave_by_ != never; }

    RoomContext context_;
    const Config& config_;
    const Catalog& catalog_;
    Slab<Handle, Hosted> rooms_;
    tsl::robin_map<RoomId, Handle> by_id_;
    /// Exactly one entry for each room, and a room is removed only when its entry fires.
    TimerQueue<Handle> timers_;
    /// Rooms that send at once and have something to send.
    std::vector<Hosted*> dirty_;
    std::size_t open_rooms_ = 0;
    std::size_t endings_ = 0;
    std::uint32_t rooms_opened_ = 0;
    TimePoint leave_by_ = never;
};

}  // namespace ringside
