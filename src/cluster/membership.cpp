#include "cluster/membership.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

namespace ringside {
namespace {

constexpr Duration renewal_retry = 100ms;

}  // namespace

void Membership::advance() {
    const TimePoint now = runtime_.now();
    if (renew_at_ == never || (now < renew_at_ && told_of_drain_ == runtime_.is_draining())) return;
    renew_at_ = never;
    told_of_drain_ = runtime_.is_draining();
    const LeaseRequest request{runtime_.host_id(), told_of_drain_, version_, term_,
                               figures_ ? figures_() : ""};
    redis_.send(renew_command(config_, request), [this, now](const redisReply* reply) {
        renew_at_ = now + renewal_interval(config_);
        if (succeeded(reply, "to renew the host's lease")) return adopt(read_lease(*reply), now);
        renew_at_ = runtime_.now() + std::min(renewal_retry, renewal_interval(config_));
    });
}

void Membership::adopt(LeaseReply reply, TimePoint asked_at) {
    const bool is_name_taken = reply.name_holder != runtime_.host_id();
    if (std::exchange(told_of_rival_, is_name_taken) != is_name_taken && is_name_taken)
        log::error("another host has the name {}, so this one takes no players. Give each its own host.name",
                   config_.host.name);
    if (!is_name_taken && !has_lease()) ++changes_;
    // Counted from the question, so it ends here before it does in Redis.
    lease_ends_ = is_name_taken ? TimePoint{} : asked_at + config_.timeouts.lease;
    // A reply that was long on its way says little about the time.
    if (runtime_.now() - asked_at < renewal_interval(config_)) runtime_.correct_wall_time(reply.now);
    note_matcher(reply.matcher, reply.term);
    if (std::exchange(version_, reply.version) == reply.version) return;

    ++changes_;
    for (const ClusterHost& known : std::exchange(hosts_, std::move(reply.hosts))) {
        if (figures_ && find(known.id) == nullptr) log::info("the host {} has left the world", known.name);
    }
    open_hosts_ = hosts_;
    std::erase_if(open_hosts_, [](const ClusterHost& host) { return host.is_draining; });
    const ClusterHost* self = find(runtime_.host_id());
    if (self != nullptr && figures_) report_odd_settings(*self);
    const std::uint64_t joined = self != nullptr ? self->joined : 0;
    if (const std::uint64_t before = std::exchange(joined_, joined); before != 0 && before != joined) {
        log::warning(
            "this host's lease had lapsed, so others may have taken its players and refunded its matches");
        ++absences_;
    }
}

void Membership::report_odd_settings(const ClusterHost& self) {
    const auto odd =
        std::ranges::find_if(hosts_, [&](const ClusterHost& host) { return host.settings != self.settings; });
    const std::string name = odd != hosts_.end() ? odd->name : "";
    if (std::exchange(odd_host_, name) == name || name.empty()) return;
    log::warning(
        "the host {} differs from this one in its modes, or in having a WebSocket port. Players may go "
        "unmatched until they agree",
        name);
}

bool Membership::note_matcher(HostId host, std::uint64_t term) {
    if (term < term_) return false;
    term_ = term;
    matcher_ = host;
    return true;
}

const ClusterHost* Membership::find(HostId host) const {
    const auto found = std::ranges::find(hosts_, host, &ClusterHost::id);
    return found != hosts_.end() ? &*found : nullptr;
}

void Membership::read_afresh(std::function<void(std::optional<std::vector<ClusterHost>>)> done) {
    redis_.send({"HGETALL", layout::hosts_key}, [done = std::move(done)](const redisReply* reply) {
        done(succeeded(reply, "to list the hosts") ? std::optional{read_hosts(*reply)} : std::nullopt);
    });
}

}  // namespace ringside
