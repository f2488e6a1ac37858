#pragma once

#include <functional>

#include "persist/stores/cluster_store.h"
#include "service/service.h"

namespace ringside {

/// Renews the host's lease, and keeps a copy of the list of hosts. Every logic and match process renews, so
/// the host stays in the cluster while any of them runs.
class Membership {
public:
    /// A process that passes `metrics` is also a candidate for the matcher's lease.
    Membership(Runtime& runtime, const Config& config, RedisLink& redis,
               std::function<std::string()> metrics = {})
        : runtime_(runtime), config_(config), redis_(redis), metrics_(std::move(metrics)) {}

    /// Renews the lease when that is due.
    void advance();
    [[nodiscard]] TimePoint next_deadline() const { return renew_at_; }

    [[nodiscard]] bool has_lease() const { return runtime_.now() < lease_ends_; }
    [[nodiscard]] bool is_matcher() const { return has_lease() && matcher_ == runtime_.host_id(); }
    /// 0 while there is none.
    [[nodiscard]] HostId matcher() const { return matcher_; }
    [[nodiscard]] std::uint64_t term() const { return term_; }
    /// A batch from a new matcher may arrive before a renewal names it. False if a later term is already
    /// known.
    bool note_matcher(HostId host, std::uint64_t term);

    [[nodiscard]] const std::vector<ClusterHost>& hosts() const { return hosts_; }
    /// Null does not prove that the host is gone: it may have joined since the last renewal.
    [[nodiscard]] const ClusterHost* find(HostId host) const;
    /// The hosts that are not draining.
    [[nodiscard]] const std::vector<ClusterHost>& open_hosts() const { return open_hosts_; }
    /// Rises when `hosts` changes, or the lease is back.
    [[nodiscard]] std::uint64_t changes() const { return changes_; }
    /// Rises when this host's lease had lapsed, so that other hosts may have taken its players.
    [[nodiscard]] std::uint64_t absences() const { return absences_; }

    /// Asks Redis for the hosts as they are now.
    void read_afresh(std::function<void(std::optional<std::vector<ClusterHost>>)> done);

private:
    void on_renewed(LeaseReply reply, TimePoint asked_at);
    void report_odd_settings(const ClusterHost& self);

    Runtime& runtime_;
    const Config& config_;
    RedisLink& redis_;
    std::function<std::string()> metrics_;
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
