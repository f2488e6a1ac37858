#pragma once

#include <functional>

#include "cluster/roster.h"
#include "service/service.h"

namespace ringside {

/// One process's part in keeping its host's lease, and its copy of who else is in the world. Logic and match
/// all renew, so the host stays while any of them runs.
class Membership {
public:
    /// A process that can give `figures` also stands for matcher.
    Membership(Runtime& runtime, const Config& config, RedisLink& redis,
               std::function<std::string()> figures = {})
        : runtime_(runtime), config_(config), redis_(redis), figures_(std::move(figures)) {}

    /// Renews when that is due.
    void advance();
    [[nodiscard]] TimePoint next_deadline() const { return renew_at_; }

    [[nodiscard]] bool has_lease() const { return runtime_.now() < lease_ends_; }
    [[nodiscard]] bool is_matcher() const { return has_lease() && matcher_ == runtime_.host_id(); }
    /// 0 while there is none.
    [[nodiscard]] HostId matcher() const { return matcher_; }
    [[nodiscard]] std::uint64_t term() const { return term_; }
    /// A letter may bring the news before a renewal does. False for a matcher that has been deposed.
    bool note_matcher(HostId host, std::uint64_t term);

    [[nodiscard]] const std::vector<ClusterHost>& hosts() const { return hosts_; }
    /// Null does not prove that it is gone: it may have joined since the last renewal.
    [[nodiscard]] const ClusterHost* find(HostId host) const;
    /// Those that are not draining.
    [[nodiscard]] const std::vector<ClusterHost>& open_hosts() const { return open_hosts_; }
    /// Rises when `hosts` changes, or the lease is back.
    [[nodiscard]] std::uint64_t changes() const { return changes_; }
    /// Rises when this host has been out of the world, so that others may have taken its players.
    [[nodiscard]] std::uint64_t absences() const { return absences_; }

    /// Asks Redis for the hosts as they are now.
    void read_afresh(std::function<void(std::optional<std::vector<ClusterHost>>)> done);

private:
    void adopt(LeaseReply reply, TimePoint asked_at);
    void report_odd_settings(const ClusterHost& self);

    Runtime& runtime_;
    const Config& config_;
    RedisLink& redis_;
    std::function<std::string()> figures_;
    /// `never` while a renewal is under way.
    TimePoint renew_at_;
    TimePoint lease_ends_;
    bool told_of_drain_ = false;
    bool told_of_rival_ = false;
    std::string odd_host_;
    HostId matcher_ = 0;
    std::uint64_t term_ = 0;
    std::uint64_t version_ = 0;
    std::uint64_t joined_ = 0;
    std::uint64_t changes_ = 0;
    std::uint64_t absences_ = 0;
    std::vector<ClusterHost> hosts_;
    std::vector<ClusterHost> open_hosts_;
};

}  // namespace ringside
