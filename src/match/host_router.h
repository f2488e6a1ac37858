#pragma once

#include "cluster/cluster_runtime.h"
#include "match/matchmaker.h"
#include "match/messenger.h"

namespace ringside {

/// The match process of a host in a cluster. It passes the messages of its logic and room processes to the
/// host that has the matcher's lease. While this host has that lease, it also runs the Matchmaker.
class HostRouter final : public Service, private HostMailbox::Reader {
public:
    struct Links {
        RedisLink& redis;
        RedisLink& inbox;
        /// The host's gauges, for `status --world`.
        std::function<std::string()> metrics;
        ModeGaugeTable* gauges = nullptr;
    };

    HostRouter(Runtime& runtime, const Config& config, const Catalog& catalog, Links links)
        : runtime_(runtime), config_(config), catalog_(catalog), links_(std::move(links)) {}

    void on_peer_started(Address peer) override;
    void on_record(Address from, Record record) override;
    void on_turn() override;
    [[nodiscard]] TimePoint next_deadline() const override;
    [[nodiscard]] bool is_ready() const override { return membership_.has_lease(); }

private:
    /// A host that the matchmaker has asked to announce its tickets and rooms.
    struct MatchedHost {
        std::uint64_t joined = 0;
        bool have_rooms_answered = false;
    };

    void on_break(HostId from) override;
    void on_parcel(HostId from, const Parcel& parcel) override;
    // In these four, `message` is an Envelope, or empty to say that the sender has started.
    void to_matcher(Address from, Bytes message);
    void from_matcher(Address to, Bytes message);
    /// `message` must have been verified.
    void give_to_matchmaker(Address from, Bytes message);
    void give_to_process(Address to, Bytes message);
    void follow_membership();
    void follow_hosts();
    void ask_to_announce(HostId host);
    void announce_again();
    void report_gone_servers();

    Runtime& runtime_;
    const Config& config_;
    const Catalog& catalog_;
    Links links_;
    Membership membership_{runtime_, config_, links_.redis, links_.metrics};
    HostMailbox mailbox_{runtime_, links_.redis, links_.inbox, *this};
    Messenger messenger_{runtime_, {{config_.host.name, membership_, mailbox_, links_.redis}}};
    RoomProcessSet gone_servers_;
    bool owes_announcement_ = false;
    std::uint64_t known_changes_ = 0;
    Every sweep_{1s};

    ClusterRuntime matchmaker_runtime_{runtime_, membership_,
                                       [this](Address to, Bytes message) { from_matcher(to, message); }};
    /// Set while this host has the matcher's lease.
    std::optional<Matchmaker> matchmaker_;
    std::uint64_t matchmaker_term_ = 0;
    std::map<HostId, MatchedHost> matched_hosts_;
};

}  // namespace ringside
