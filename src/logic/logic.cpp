#include "logic/logic.h"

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
    agent->on_request(header.connection(), *frame);
    advance(*agent);
}

void Logic::on(const control::SessionOpenedT& opened) {
    PlayerAgent& agent = find_or_add(opened.player);
    agent.on_session_opened(opened.session, opened.connection, opened.established);
    advance(agent);
}

void Logic::on(const control::SessionClosedT& closed) {
    PlayerAgent* agent = find(closed.player);
    if (agent == nullptr) return;
    agent->on_session_closed(closed.connection);
    advance(*agent);
}

void Logic::on(const control::PlayerChangedT& changed) {
    PlayerAgent* agent = find(changed.player);
    if (agent == nullptr) return;
    agent->on_changed(changed.reason);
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
    if (sweep_at_ <= now) sweep(std::nullopt);

    Gauges& gauges = runtime.gauges();
    gauges.set(Gauge::players_online, totals_.online);
    gauges.set(Gauge::tickets, totals_.tickets);
    gauges.set(Gauge::open_escrows, totals_.open_escrows + (has_swept_ ? 0 : 1));
}

TimePoint Logic::next_deadline() const {
    const TimePoint timer = timers_.next() == never ? never : std::chrono::ceil<TimerGrid>(timers_.next());
    return std::min({timer, host_check_.next(), sweep_at_});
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

void Logic::sweep(std::optional<IndexedEscrow> after) {
    sweep_at_ = never;
    store.open_escrows(after, [this](const std::optional<std::vector<IndexedEscrow>>& page) {
        if (!page || page->empty()) {
            has_swept_ = has_swept_ || page.has_value();
            sweep_at_ = runtime.now() + (page ? sweep_interval : sweep_retry);
            return;
        }
        for (const IndexedEscrow& indexed : *page) {
            if (runtime.logic_of(indexed.player) != runtime.self()) continue;
            PlayerAgent& agent = find_or_add(indexed.player);
            if (agent.holds(indexed.escrow)) continue;
            agent.on_news(indexed);
            advance(agent);
        }
        sweep(page->back());
    });
}

}  // namespace ringside
