#pragma once

#include <tsl/robin_map.h>

#include "base/timer_queue.h"
#include "logic/player_agent.h"
#include "persist/stores/loss_detector.h"
#include "persist/stores/migration.h"

namespace ringside {

/// One shard of the players: it routes messages and time to their agents, and finds the escrows of absent
/// ones.
class Logic final : public Service, private Shard {
public:
    Logic(Runtime& process, const Config& settings, const Catalog& catalog, RedisLink& link,
          LobbyBlame& blame)
        : Shard(process, settings, catalog, link, blame) {}

    void on_peer_started(Address peer) override;
    void on_record(Address from, Record record) override;
    void on_turn() override;
    [[nodiscard]] TimePoint next_deadline() const override;
    [[nodiscard]] bool is_ready() const override { return has_swept_ && totals_.swept == 0; }

private:
    struct Entry {
        std::unique_ptr<PlayerAgent> agent;
        PlayerAgent::Tally counted;
        TimePoint wake_at = never;
    };

    void advance(PlayerAgent& agent) override;
    PlayerAgent* find(PlayerId player);
    PlayerAgent& find_or_add(PlayerId player);
    template <class Visit>
    void advance_all(Visit visit);

    void on_request(Bytes record);
    void on(const control::SessionOpenedT& opened);
    void on(const control::SessionClosedT& closed);
    void on(const control::LeavingT& leaving);
    void on(const control::PartyNewsT& news);
    void on(const control::PlayerChangedT& changed);
    void on(const control::TellEveryoneT& news) {
        fan_out.deliver_to_everyone(frames.build(wire::AnnouncementT{.text = news.text}));
    }
    void on(const control::CodeEndedT& ended) { lobby.forget_code(ended.code); }
    template <class News>
    void on(const News& news);

    void on_data_lost();
    void find_kept_changes();
    void check_host();
    void show_presence();
    void follow_world();
    [[nodiscard]] TimePoint sweep_due() const;
    void sweep_unless_a_world_runs();
    void sweep(std::optional<IndexedEscrow> after);
    [[nodiscard]] bool is_swept_by_its_home(const IndexedEscrow& entry) const;
    [[nodiscard]] bool must_sweep(const IndexedEscrow& entry) const;

    tsl::robin_map<PlayerId, Entry> players_;
    TimerQueue<PlayerId> timers_;
    PlayerAgent::Tally totals_;
    FrameVerifier verifier_;
    /// These two are not part of `next_deadline`, so they may run up to 500 ms late.
    LossDetector loss_detector_{runtime, redis, [this] { on_data_lost(); }};
    Migration migration_{redis};
    Every host_check_{500ms};
    /// It wakes nothing, and waits for the next turn.
    Every presence_{900ms};
    bool knows_of_drain_ = false;
    /// `never` during a sweep.
    TimePoint sweep_at_;
    bool has_swept_ = false;
    /// A process looks for kept changes once, since only a new build can apply them. `never` after that.
    TimePoint find_kept_at_;
    std::string seen_leases_;
    /// The world has changed since the latest sweep began.
    bool owes_sweep_ = false;
    std::uint64_t known_changes_ = 0;
    std::uint64_t known_absences_ = 0;
};

}  // namespace ringside
