#include "logic/logic.h"

#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

#include "base/log.h"

namespace ringside {
namespace {

constexpr Duration sweep_interval = 60s;
constexpr Duration sweep_retry = 100ms;
// Players' timers fire together on this grid, which bounds the wake-ups that they cause.
using TimerGrid = std::chrono::duration<std::int64_t, std::ratio<1, 50>>;

}  // namespace

PlayerAgent* Logic::find(PlayerId player) {
    const auto entry = players_.find(player);
    return entry != players_.end() ? entry->second.agent.get() : nullptr;
}

PlayerAgent& Logic::find_or_add(PlayerId player) {
    std::unique_ptr<PlayerAgent>& agent = players_[player].agent;
    if (!agent) agent = std::make_unique<PlayerAgent>(static_cast<Shard&>(*this), player);
    return *agent;
}

void Logic::advance(PlayerAgent& agent) {
    const TimePoint wake_at = agent.advance();
    const PlayerId player = agent.id();
    Entry& entry = players_.at(player);

    const PlayerAgent::Tally tally = agent.tally();
    const PlayerAgent::Tally before = std::exchange(entry.counted, tally);
    totals_.online += tally.online - before.online;
    totals_.tickets += tally.tickets - before.tickets;
    totals_.open_escrows += tally.open_escrows - before.open_escrows;
    totals_.swept += tally.swept - before.swept;

    if (agent.is_finished()) {
        players_.erase(player);
    } else if (wake_at < entry.wake_at) {
        timers_.push(entry.wake_at = wake_at, player);
    }
}

template <class Visit>
void Logic::advance_all(Visit visit) {
    std::vector<PlayerAgent*> agents;
    agents.reserve(players_.size());
    for (const auto& [player, entry] : players_) agents.push_back(entry.agent.get());
    for (PlayerAgent* agent : agents) {
        visit(*agent);
        advance(*agent);
    }
}

void Logic::on_peer_started(Address peer) {
    if (peer.role == Role::room) gone_servers.reset(peer.index);
    advance_all([&](PlayerAgent& agent) { agent.on_peer_started(peer); });
}

template <class News>
void Logic::on(const News& news) {
    PlayerAgent& agent = find_or_add(news.claim.player());
    agent.on_news(news);
    advance(agent);
}

void Logic::on_record(Address /*from*/, Record record) {
    using namespace control;
    if (record.kind == RecordKind::request) return on_request(record.bytes);
    dispatch_control<SessionOpened, SessionClosed, Leaving, PartyNews, CodeEnded, PlayerChanged, TellEveryone,
                     Assigned, TicketStalled, TicketRefused, SeatStatus, SeatDenied, SeatResult>(
        record.bytes, [&](const auto& message) { on(message); });
}

void Logic::on_request(Bytes record) {
    const wire::ClientFrame* frame =
        record.size() > sizeof(RequestHeader)
            ? verifier_.verify<wire::ClientFrame>(record.subspan(sizeof(RequestHeader)))
            : nullptr;
    if (frame == nullptr) return log::error("dropped a malformed request of {} bytes", record.size());
    const auto header = read_object<RequestHeader>(record);
    // After a restart the session is not announced yet; the client will ask again.
    PlayerAgent* agent = find(header.player());
    if (agent == nullptr) return;
    agent->on_request(header.connection(), *frame, record.size());
    advance(*agent);
}

void Logic::on(const control::SessionOpenedT& opened) {
    PlayerAgent& agent = find_or_add(opened.player);
    agent.on_session_opened(opened);
    advance(agent);
}

void Logic::on(const control::SessionClosedT& closed) {
    PlayerAgent* agent = find(closed.player);
    if (agent == nullptr) return;
    agent->on_session_closed(closed.connection);
    advance(*agent);
}

void Logic::on(const control::PlayerChangedT& changed) {
    PlayerAgent* agent = changed.is_reminder ? &find_or_add(changed.player) : find(changed.player);
    if (agent == nullptr) return;
    if (changed.is_reminder) {
        agent->on_reminder();
    } else {
        changed.host != 0 ? agent->on_doubt() : agent->on_changed(changed.reason);
    }
    advance(*agent);
}

void Logic::on(const control::LeavingT& leaving) {
    if (PlayerAgent* agent = find(leaving.player)) agent->on_leaving();
}

void Logic::on(const control::PartyNewsT& news) {
    if (news.to == PlayerId::none) return advance_all([](PlayerAgent& agent) { agent.on_party_news_lost(); });
    // After a restart, only this leads to a member who is offline and must be removed in time.
    PlayerAgent& agent = find_or_add(news.to);
    agent.on_party_news(news);
    advance(agent);
}

void Logic::on_turn() {
    const TimePoint now = runtime.now();
    while (const auto timer = timers_.pop_due(now)) {
        const auto entry = players_.find(timer->key);
        if (entry == players_.end() || entry->second.wake_at != timer->at) continue;
        entry.value().wake_at = never;
        advance(*entry->second.agent);
    }
    if (host_check_.is_due(now) || knows_of_drain_ != runtime.is_draining()) check_host();
    world ? follow_world() : show_presence();
    if (runtime.self().index == 0) migration_.advance(now);
    if (!shape_registry.is_registered()) shape_registry.keep_registered(now);
    if (find_kept_at_ <= now && has_swept_) find_kept_changes();
    players_.empty() ? loss_detector_.rest() : loss_detector_.advance(now);
    if (sweep_due() <= now) {
        owes_sweep_ = false;
        config.redis && !world ? sweep_unless_a_world_runs() : sweep(std::nullopt);
    }

    Gauges& gauges = runtime.gauges();
    gauges.set(Gauge::players_online, totals_.online);
    gauges.set(Gauge::tickets, totals_.tickets);
    gauges.set(Gauge::open_escrows, totals_.open_escrows + (has_swept_ ? 0 : 1));
}

TimePoint Logic::next_deadline() const {
    const TimePoint timer = timers_.next() == never ? never : std::chrono::ceil<TimerGrid>(timers_.next());
    return std::min({timer, host_check_.next(), sweep_due(), world ? world->next_deadline() : never});
}

TimePoint Logic::sweep_due() const {
    if (sweep_at_ == never || (world && !world->has_lease())) return never;
    return owes_sweep_ ? runtime.now() : sweep_at_;
}

/// So that a second host on this Redis is refused, instead of refunding this one's matches.
void Logic::show_presence() {
    if (!config.redis || runtime.self().index != 0 || !redis.available() || !presence_.is_due(runtime.now()))
        return;
    redis.send({"SET", layout::lone_host_key, fmt::format("{} {}", runtime.host_id(), runtime.random()), "PX",
                "3000"},
               [](const redisReply*) {});
}

void Logic::find_kept_changes() {
    find_kept_at_ = never;
    const auto retry = [this](PlayerId player, const std::string& game) {
        if (runtime.logic_of(player) != runtime.self()) return;
        PlayerAgent& agent = find_or_add(player);
        agent.on_news(PlayerAgent::KeptChanges{game});
        advance(agent);
    };
    kept_index.find_untried(retry, [this](bool is_done) {
        if (!is_done) find_kept_at_ = runtime.now() + sweep_retry;
    });
}

void Logic::on_data_lost() {
    log::error("Redis has lost data, as after a restore. Reading {} players again", players_.size());
    data_lost_at = runtime.now();
    find_kept_at_ = {};
    owes_sweep_ = true;
    advance_all([](PlayerAgent& agent) {
        agent.on_doubt();
        agent.on_party_news_lost();
    });
}

void Logic::follow_world() {
    world->advance();
    if (std::exchange(known_changes_, world->changes()) == world->changes()) return;
    owes_sweep_ = true;
    const bool was_absent = std::exchange(known_absences_, world->absences()) != world->absences();
    advance_all([was_absent](PlayerAgent& agent) {
        if (was_absent) agent.on_doubt();
        // This finds a host for the members whom a dead one held.
        agent.on_party_news_lost();
    });
}

bool Logic::is_swept_by_its_home(const IndexedEscrow& entry) const {
    return world && entry.home != runtime.host_id() && world->find(entry.home) != nullptr;
}

/// The hosts share out the entries of those that are gone.
bool Logic::must_sweep(const IndexedEscrow& entry) const {
    if (runtime.logic_of(entry.player) != runtime.self() || is_swept_by_its_home(entry)) return false;
    if (!world || entry.home == runtime.host_id()) return true;
    const std::vector<ClusterHost>& heirs =
        world->open_hosts().empty() ? world->hosts() : world->open_hosts();
    return !heirs.empty() && heirs[raw(entry.player) % heirs.size()].id == runtime.host_id();
}

void Logic::check_host() {
    std::bitset<max_room_servers> gone;
    for (unsigned index = 0; index < max_room_servers; ++index) {
        gone[index] = runtime.has_ever_run(Address::room(index)) && runtime.is_gone(Address::room(index));
    }
    const bool has_changed = gone != gone_servers || knows_of_drain_ != runtime.is_draining();
    gone_servers = gone;
    knows_of_drain_ = runtime.is_draining();
    if (has_changed) advance_all([](PlayerAgent&) {});
}

/// A host with no name takes every escrow for its own. It is refused at its start, unless Redis was away
/// then.
void Logic::sweep_unless_a_world_runs() {
    sweep_at_ = never;
    redis.send({"HVALS", layout::hosts_key}, [this](const redisReply* reply) {
        sweep_at_ = runtime.now() + sweep_retry;
        if (!succeeded(reply, "to look for other hosts")) return;
        std::string leases;
        for (const redisReply* host : elements_of(*reply)) leases += text_of(*host);
        // The leases of a dead world stay as they are.
        const std::string before = std::exchange(seen_leases_, leases);
        if (leases.empty() || leases == before) return sweep(std::nullopt);
        if (!before.empty())
            log::error(
                "other hosts run a world on this Redis, so this one is not ready. To join it, set host.name");
        sweep_at_ = runtime.now() + config.timeouts.lease;
    });
}

void Logic::sweep(std::optional<IndexedEscrow> after) {
    sweep_at_ = never;
    PlayerStore{redis}.open_escrows(after, [this](const std::optional<std::vector<IndexedEscrow>>& page) {
        if (!page || page->empty()) {
            has_swept_ = has_swept_ || page.has_value();
            sweep_at_ = runtime.now() + (page ? sweep_interval : sweep_retry);
            return;
        }
        for (const IndexedEscrow& indexed : *page) {
            if (!must_sweep(indexed)) continue;
            PlayerAgent& agent = find_or_add(indexed.player);
            if (agent.holds(indexed.escrow)) continue;
            agent.on_news(indexed);
            advance(agent);
        }
        const IndexedEscrow& last = page->back();
        sweep(is_swept_by_its_home(last) ? IndexedEscrow{.home = last.home} : last);
    });
}

}  // namespace ringside
