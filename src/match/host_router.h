#pragma once

#include <bitset>

#include "cluster/cluster_runtime.h"
#include "cluster/host_mailbox.h"
#include "match/match.h"

namespace ringside {

/// The match process of a host in a world. To its logic and room processes it is the matcher. It passes their
/// messages on to the host that has the matcher's lease, and runs the matcher when that is this one.
class HostRouter final : public Service, public AdminCommands, private HostMailbox::Reader {
public:
    struct Links {
        RedisLink& redis;
        RedisLink& inbox;
        /// The host's gauges, for `status --world`.
        std::function<std::string()> figures;
        ModeGaugeTable* shown = nullptr;
    };

    HostRouter(Runtime& runtime, const Config& config, const Catalog& catalog, Links links);

    void on_peer_started(Address peer) override;
    void on_record(Address from, Record record) override;
    void on_turn() override;
    [[nodiscard]] TimePoint next_deadline() const override;
    [[nodiscard]] bool is_ready() const override { return world_.has_lease(); }

    // envoy_errands.cpp
    std::vector<RoomSummary> list_rooms() override { return rooms_.summaries(runtime_.now()); }
    void gather_rooms(std::uint64_t list) override { tell_all_hosts(control::ListRoomsT{.list = list}); }
    void save_room(RoomId room) override { rooms_.tell<control::SaveRoomT>(room, control_); }
    void close_room(RoomId room) override { tell_all_hosts(control::CloseRoomT{.room = {room, 0}}); }
    void announce(const std::string& text) override { tell_all_hosts(control::TellEveryoneT{.text = text}); }
    void player_changed(PlayerId player, wire::KickReason reason) override {
        route(control::PlayerChangedT{.player = player, .reason = reason});
    }

private:
    // envoy.cpp: the way to and from the matcher. An empty message means "started".
    void on_break(HostId from) override;
    void on_parcel(HostId from, const Parcel& parcel) override;
    void to_matcher(Address from, Bytes message);
    void from_matcher(Address to, Bytes message);
    void give_matcher(Address from, Bytes message);
    void give_process(Address to, Bytes message);
    void follow_world();
    void start_afresh(HostId host);
    void announce_again();
    void report_gone_servers();

    // envoy_errands.cpp: what goes from host to host.
    void route(const control::PartyNewsT& news);
    void route(const control::PlayerChangedT& changed);
    void tell_holder(PlayerId player, Bytes message);
    void tell_host(HostId host, Bytes message);
    void tell_all_hosts(Bytes message);
    template <class Native>
    void tell_all_hosts(const Native& message) {
        tell_all_hosts(ControlEncoder{}.encode(message));
    }
    void run_errand(Bytes message);
    void on(const control::PartyNewsT& news);
    void on(const control::PlayerChangedT& changed) {
        control_.send(runtime_.logic_of(changed.player), changed);
    }
    void on(const control::TellEveryoneT& news) { control_.send(Address::logic(0), news); }
    void on(const control::CloseRoomT& close) { rooms_.tell<control::CloseRoomT>(close.room.id(), control_); }
    void on(const control::ListRoomsT& wanted);

    Runtime& runtime_;
    const Config& config_;
    const Catalog& catalog_;
    Links links_;
    ControlSender control_{runtime_};
    ControlEncoder encoder_;
    Membership world_{runtime_, config_, links_.redis, links_.figures};
    HostMailbox post_{runtime_, links_.redis, links_.inbox, *this};
    RoomList rooms_;
    std::bitset<max_room_servers> gone_servers_;
    bool owes_announcement_ = false;
    std::uint64_t known_changes_ = 0;
    Every round_{1s};

    ClusterRuntime matcher_runtime_;
    /// Set while this host has the matcher's lease.
    std::optional<Match> matcher_;
    std::uint64_t matcher_term_ = 0;
    /// The hosts that it has asked to announce themselves, with `ClusterHost::joined`.
    std::map<HostId, std::uint64_t> matched_hosts_;
    /// Those whose room processes have yet to answer.
    std::set<HostId> unheard_hosts_;
};

}  // namespace ringside
