#include "match/host_router.h"

#include "base/log.h"

namespace ringside {
namespace {

Record record_of(Bytes message) {
    return {message.empty() ? RecordKind::started : RecordKind::control, message};
}

Parcel parcel_of(control::Way way, Address process, std::uint64_t term, Bytes message) {
    return {.way = way,
            .role = raw(process.role),
            .index = process.index,
            .term = term,
            .message = {message.begin(), message.end()}};
}

}  // namespace

HostRouter::HostRouter(Runtime& runtime, const Config& config, const Catalog& catalog, Links links)
    : runtime_(runtime),
      config_(config),
      catalog_(catalog),
      links_(std::move(links)),
      matcher_runtime_(runtime, world_, [this](Address to, Bytes message) { from_matcher(to, message); }) {}

void HostRouter::on_peer_started(Address peer) {
    rooms_.forget(peer);
    to_matcher(peer, {});
    if (peer.role == Role::logic) tell_all_hosts(control::PartyNewsT{});
}

void HostRouter::on_record(Address from, Record record) {
    using namespace control;
    const Envelope* envelope = verify_control(record.bytes);
    if (envelope == nullptr || dispatch_control<PartyNews, PlayerChanged>(
                                   *envelope, [this](const auto& message) { route(message); }))
        return;
    dispatch_control<RoomStatus>(
        *envelope, [&](const RoomStatusT& status) { rooms_.note(from, status, runtime_.now()); });
    to_matcher(from, record.bytes);
}

/// With no matcher it is dropped, and announced again when there is one.
void HostRouter::to_matcher(Address from, Bytes message) {
    if (matcher_) return give_matcher(from.on(runtime_.host_id()), message);
    if (world_.matcher() != 0 && world_.matcher() != runtime_.host_id())
        post_.send(world_.matcher(), parcel_of(control::Way::to_matcher, from, world_.term(), message));
}

void HostRouter::from_matcher(Address to, Bytes message) {
    if (to.host == 0 || to.host == runtime_.host_id()) return give_process(to.on(0), message);
    post_.send(to.host, parcel_of(control::Way::from_matcher, to, matcher_term_, message));
}

void HostRouter::give_matcher(Address from, Bytes message) {
    if (!matcher_ || !matched_hosts_.contains(from.host)) return;
    matcher_->receive(from, record_of(message));
    const ClusterHost* host =
        from.role == Role::room && !message.empty() && unheard_hosts_.erase(from.host) != 0
            ? world_.find(from.host)
            : nullptr;
    if (host != nullptr) log::info("the matcher has heard from the rooms of {}", host->name);
}

void HostRouter::give_process(Address to, Bytes message) {
    if (to.role == Role::match) {
        owes_announcement_ = true;
    } else if (runtime_.has_ever_run(to)) {
        runtime_.send(to, RecordKind::control, {message}, {});
    }
}

void HostRouter::on_break(HostId from) {
    on(control::PartyNewsT{});
    if (from == world_.matcher()) owes_announcement_ = true;
    if (matched_hosts_.contains(from)) start_afresh(from);
}

void HostRouter::on_parcel(HostId from, const Parcel& parcel) {
    if (parcel.way == control::Way::to_host) return run_errand(parcel.message);
    const Address process = Address::of(Role{parcel.role}, parcel.index);
    if (process.role == Role::gate || process.role > Role::room ||
        process.index >= max_processes(process.role))
        return log::error("dropped a message for a process that cannot exist");
    if (parcel.way == control::Way::to_matcher) {
        if (parcel.term == matcher_term_) give_matcher(process.on(from), parcel.message);
    } else if (world_.note_matcher(from, parcel.term)) {
        give_process(process, parcel.message);
    }
}

void HostRouter::start_afresh(HostId host) {
    if (matcher_) matcher_->forget_host(host);
    unheard_hosts_.insert(host);
    from_matcher(Address::match().on(host), {});
}

/// Logic and room processes then do as after a restart of the matcher.
void HostRouter::announce_again() {
    owes_announcement_ = false;
    for (const Address process : all_addresses) {
        if ((process.role == Role::logic || process.role == Role::room) && runtime_.has_ever_run(process))
            runtime_.send(process, RecordKind::started, {}, {});
    }
}

void HostRouter::follow_world() {
    if (matcher_ && (!world_.is_matcher() || matcher_term_ != world_.term())) {
        log::info("this host no longer runs the matcher");
        matcher_.reset();
        matched_hosts_.clear();
        unheard_hosts_.clear();
        for (ModeGauges& mode : links_.shown != nullptr ? *links_.shown : std::span<ModeGauges>{})
            mode.waiting.set(0);
    }
    const bool takes_over = !matcher_ && world_.is_matcher();
    if (takes_over) {
        log::info("this host runs the matcher, in term {}", world_.term());
        matcher_.emplace(matcher_runtime_, config_, catalog_, links_.shown);
        matcher_term_ = world_.term();
    }
    if (std::exchange(known_changes_, world_.changes()) == world_.changes() && !takes_over) return;

    post_.keep_only([this](HostId host) { return world_.find(host) != nullptr || host == world_.matcher(); });
    if (!matcher_) return;
    const std::map<HostId, std::uint64_t> before = std::exchange(matched_hosts_, {});
    for (const ClusterHost& host : world_.hosts()) matched_hosts_[host.id] = host.joined;
    for (const auto& [host, joined] : before) {
        if (matched_hosts_.contains(host)) continue;
        matcher_->forget_host(host);
        unheard_hosts_.erase(host);
    }
    for (const auto& [host, joined] : matched_hosts_) {
        if (!before.contains(host) || before.at(host) != joined) start_afresh(host);
    }
}

void HostRouter::report_gone_servers() {
    for (unsigned index = 0; index < max_room_servers; ++index) {
        const Address server = Address::room(index);
        const bool was_gone = gone_servers_[index];
        gone_servers_[index] = runtime_.has_ever_run(server) && runtime_.is_gone(server);
        if (was_gone || !gone_servers_[index]) continue;
        on_peer_started(server);
        to_matcher(server, encoder_.encode(control::ServerReadyT{}));
    }
}

void HostRouter::on_turn() {
    world_.advance();
    follow_world();
    if (round_.is_due(runtime_.now())) {
        report_gone_servers();
        for (const ClusterHost& host : world_.hosts()) {
            if (host.id != runtime_.host_id() && (matcher_ || host.id == world_.matcher()))
                post_.keep_in_touch(host.id);
        }
    }
    if (matcher_) matcher_->on_turn();
    if (owes_announcement_) announce_again();
    post_.flush();
}

TimePoint HostRouter::next_deadline() const {
    return std::min({world_.next_deadline(), post_.next_deadline(), round_.next(),
                     matcher_ ? matcher_->next_deadline() : never});
}

}  // namespace ringside
