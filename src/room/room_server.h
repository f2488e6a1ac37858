#pragma once

#include "room/room_scheduler.h"

namespace ringside {

/// One room process, as its peers see it: it opens rooms, and routes control messages to them.
class RoomServer final : public Service {
public:
    /// Recovers the rooms that `memory` holds. Without `replays`, no replay is kept.
    RoomServer(Runtime& runtime, const Config& config, const Catalog& catalog, const MapCache& maps,
               RoomMemory& memory, ReplaySink* replays = nullptr);

    void on_peer_started(Address peer) override;
    void on_record(Address from, Record record) override;
    void on_turn() override;
    void on_published() override { rooms_.on_published(); }
    [[nodiscard]] TimePoint next_deadline() const override { return rooms_.next_deadline(); }
    /// A process that was added to a running host has no successor, so it first plays its matches to the end.
    bool wind_down(bool hurry) override;
    void hand_over() override;

    /// For checks from outside, such as the simulator's.
    void for_each_room(auto visit) {
        rooms_.for_each([&](const Hosted& hosted) { visit(hosted.state()); });
    }

private:
    using Hosted = RoomScheduler::Hosted;

    void share_shapes(RoomMemory& memory);
    void announce();
    [[nodiscard]] const Mode* find_mode(std::string_view name) const;
    Hosted* open(const control::ReserveT& reserve);
    void on_reserve(Address from, const control::ReserveT& reserve, Bytes bytes);
    [[nodiscard]] TimePoint leave_by() const {
        return std::min(leave_by_, context_.runtime.own_drain_deadline());
    }
    [[nodiscard]] bool takes_no_players() const {
        return leave_by() != never || context_.runtime.is_draining();
    }

    RoomContext context_;
    const Config& config_;
    const Catalog& catalog_;
    RoomScheduler rooms_;
    TimePoint leave_by_ = never;
    bool announced_full_ = false;
};

}  // namespace ringside
