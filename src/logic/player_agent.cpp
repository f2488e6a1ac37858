#include "logic/player_agent.h"

#include "base/error.h"
#include "base/log.h"

namespace ringside {
namespace {

constexpr Duration write_retry = 100ms;

}  // namespace

void PlayerAgent::on_news(const News& news) {
    swept_ = swept_ || std::holds_alternative<IndexedEscrow>(news);
    // One of each kind bounds the list while Redis is away. Whatever is displaced comes again, or lapses.
    std::erase_if(news_, [&](const News& older) { return older.index() == news.index(); });
    news_.push_back(news);
}

void PlayerAgent::on_peer_started(Address peer) {
    if (peer.role == Role::gate && agent_of(connection_) == peer.index) on_session_closed(connection_);
    if (peer == room_server().value_or(Address::match())) attempt_.ask_at = {};
}

TimePoint PlayerAgent::advance() {
    wake_at_ = never;
    while (take_step()) {
    }
    expire_requests();
    if (!write_) {
        swept_ = false;
        news_.shrink_to_fit();
    }
    return wake_at_;
}

bool PlayerAgent::take_step() {
    // A write that Redis does not answer must not keep a player from returning to a match.
    const bool is_settled = !write_ || write_->has_failed;
    if (loaded_ && is_settled && connection_ != ConnectionId::none && !accepted_) accept_session();
    if (write_) {
        if (has_come(write_->send_at)) send_write();
        return false;
    }
    if (!loaded_) {
        if (!is_finished()) load();
    } else if (!news_.empty()) {
        const News news = news_.front();
        news_.erase(news_.begin());
        std::visit([this](const auto& message) { on(message); }, news);
        return true;
    } else if (handle_next_request()) {
        return true;
    } else if (escrow() != nullptr) {
        tend_escrow();
    }
    return write_ != nullptr;
}

bool PlayerAgent::has_come(TimePoint at) {
    if (at <= now()) return true;
    wake_by(at);
    return false;
}

void PlayerAgent::start_write(Write write) {
    ensure(!write_);
    write_ = std::make_unique<Write>(std::move(write));
}

void PlayerAgent::send_write() {
    write_->send_at = never;
    write_->send([this](std::optional<Step> step) {
        std::unique_ptr<Write> write = std::move(write_);
        if (step && step->verdict == Verdict::no_such_player) {
            log::warning("player {} is not in the store", raw(id_));
            refuse_session(wire::ErrorCode::bad_resume_token);
            adopt({});
        } else if (step) {
            adopt(std::move(step->record));
            if (write->then) write->then(step->verdict);
        } else if (write->give_up_at <= now()) {
            write->give_up();
        } else {
            write->has_failed = true;
            write->send_at = now() + write_retry;
            write_ = std::move(write);
        }
        shard_.advance(*this);
    });
}

void PlayerAgent::adopt(PlayerRecord record) {
    const Claim before = claim();
    record.outcome_seen = record.outcome_seen || (record_.outcome_seen && record_.ticket == record.ticket);
    record_ = std::move(record);
    loaded_ = true;
    if (claim() == before) return;

    if (attempt_.with_matcher) shard_.control.send(Address::match(), control::TicketClosedT{.claim = before});
    const bool is_same_ticket = claim().escrow() == before.escrow();
    attempt_ = {.leaving = attempt_.leaving && is_same_ticket};
    if (escrow() != nullptr && !is_same_ticket) {
        queued_at_ = now() - std::clamp<Millis>(shard_.runtime.wall_time() - escrow()->opened_at, 0ms, 24h);
    }
}

void PlayerAgent::load() {
    // Nothing is lost by giving up: rooms repeat their results, and the sweep comes round again.
    start_write({.send = [this](PlayerStore::Done done) { shard_.store.load(id_, std::move(done)); },
                 .give_up =
                     [this] {
                         refuse_session(wire::ErrorCode::try_again);
                         if (!swept_) news_.clear();
                     },
                 .give_up_at = now() + 2s});
}

bool PlayerAgent::is_finished() const {
    return connection_ == ConnectionId::none && !write_ && news_.empty() && escrow() == nullptr;
}

PlayerAgent::Tally PlayerAgent::tally() const {
    return {.online = is_online() ? 1 : 0,
            .tickets = escrow() != nullptr && !attempt_.seated ? 1 : 0,
            .open_escrows = escrow() != nullptr || write_ ? 1 : 0,
            .swept = swept_ ? 1 : 0};
}

std::optional<Address> PlayerAgent::room_server() const {
    if (binding() == nullptr) return std::nullopt;
    return Address::room(binding()->server);
}

}  // namespace ringside
