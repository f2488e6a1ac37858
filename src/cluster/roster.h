#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/address.h"
#include "config/config.h"
#include "persist/redis/link.h"

/// The hosts of a world, as Redis has them. docs/scaling.md tells how leases work.
namespace ringside {

struct ClusterHost {
    std::string name;
    HostId id = 0;
    /// On the world's clock.
    std::uint64_t expires = 0;
    /// Changes when its lease has lapsed, and it has joined again.
    std::uint64_t joined = 0;
    bool is_draining = false;
    /// A checksum of what all hosts must agree on: their modes, and whether they take WebSocket.
    std::string settings;
    /// HOST:PORT. The second is empty without WebSocket.
    std::string address;
    std::string websocket_address;
};

/// Reads the reply to HGETALL of `layout::hosts_key`, in the order of names.
std::vector<ClusterHost> read_hosts(const redisReply& entries);

/// What a host says each time that it renews its lease.
struct LeaseRequest {
    HostId host = 0;
    bool is_draining = false;
    std::uint64_t known_version = 0;
    std::uint64_t known_term = 0;
    /// Its gauges. A process that gives them also stands for matcher.
    std::string figures;
};

struct LeaseReply {
    HostId name_holder = 0;
    WallTime now;
    /// Of `hosts`, which is empty if the request knew it.
    std::uint64_t version = 0;
    /// The matcher's fencing token, which rises with each new one.
    std::uint64_t term = 0;
    HostId matcher = 0;
    std::vector<ClusterHost> hosts;
};

std::vector<std::string> renew_command(const Config& config, const LeaseRequest& request);
LeaseReply read_lease(const redisReply& reply);
std::vector<std::string> leave_command(const Config& config, HostId host);

/// How often each process renews.
inline Duration renewal_interval(const Config& config) { return config.timeouts.lease / 6; }

}  // namespace ringside
