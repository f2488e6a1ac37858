#include "logic/player_agent.h"

#include "base/error.h"
#include "base/log.h"

namespace ringside {
namespace {

constexpr Duration call_retry = 100ms;

}  // namespace

void PlayerAgent::on_news(const News& news) {
    swept_ = swept_ || std::holds_alternative<IndexedEscrow>(news);
    // One of each kind bounds the list while Redis is away. Whatever is displaced comes again, or lapses.
    // The index bounds its own entries, which would otherwise take a sweep each.
    std::erase_if(news_, [&](const News& older) {
        if (older.index() != news.index()) return false;
        if (const auto* kept = std::get_if<KeptChanges>(&older))
            return kept->game == std::get<KeptChanges>(news).game;
        const auto* indexed = std::get_if<IndexedEscrow>(&older);
        return indexed == nullptr || indexed->escrow == std::get<IndexedEscrow>(news).escrow;
    });
    news_.push_back(news);
}

void PlayerAgent::on_peer_started(Address peer) {
    if (peer.role == Role::gate && gate_of(connection_) == peer.index) on_session_closed(connection_);
    // News of the party goes through match, and may have died with it.
    if (peer.role == Role::match) on_party_news_lost();
    if (peer == room_server().value_or(Address::match())) attempt_.ask_at = {};
}

TimePoint PlayerAgent::advance() {
    wake_at_ = never;
    while (take_step()) {
    }
    expire_requests();
    if (!call_) {
        swept_ = false;
        news_.shrink_to_fit();
    }
    return wake_at_;
}

bool PlayerAgent::take_step() {
    // A write that Redis does not answer must not keep a player from returning to a match. But a new login
    // must not hear "no ticket" while an earlier login's charge is in doubt.
    const bool is_settled = call_ ? call_->has_failed && knows_all_the_client_does() &&
                                        (escrow() != nullptr || session_.number() <= record_.session)
                                  : !must_take_;
    if (loaded_ && connection_ != ConnectionId::none && !accepted_) {
        if (nonce_ != record_.nonce) {
            // Either the token or this copy of the record is of an account that Redis has lost.
            if (!call_ && !changed_) refuse_session(wire::ErrorCode::bad_resume_token);
        } else if (!is_foreign_ && is_settled) {
            accept_session();
        }
    }
    if (is_online() && has_come(retell_at_)) retell();
    if (call_) {
        if (has_come(call_->send_at)) send_call();
        return false;
    }
    if (must_take_) return take_for_connection();
    if (!loaded_) {
        if (!is_finished()) load();
        return call_ != nullptr;
    }
    if (changed_) {
        reload();
        return true;
    }
    if (!news_.empty()) {
        const News news = news_.front();
        news_.erase(news_.begin());
        std::visit([this](const auto& message) { on(message); }, news);
        return true;
    }
    if (is_foreign_) return tend_foreign();
    if (shard_.world && tend_whereabouts()) return true;
    if (const GameCopy* copy = find_changes_to_retry(); copy != nullptr && shard_.redis.available()) {
        retry_changes(*copy);
        return true;
    }
    tend_party();
    if (call_ || handle_next_request()) return true;
    if (escrow() != nullptr) tend_escrow();
    return call_ != nullptr;
}

bool PlayerAgent::has_come(TimePoint at) {
    if (at <= now()) return true;
    wake_by(at);
    return false;
}

void PlayerAgent::start_write(Write write) {
    start_call<Step>(
        std::move(write.send),
        [this, then = std::move(write.then), fenced_off = std::move(write.fenced_off)](Step step) {
            on_step(std::move(step), then, fenced_off);
        },
        std::move(write.give_up), write.give_up_at);
}

void PlayerAgent::on_step(Step step, const std::function<void(Verdict)>& then,
                          const std::function<void()>& fenced_off) {
    if (step.verdict == Verdict::damaged) return set_aside(step.damage);
    shard_.damaged.note_readable(id_);
    const bool is_gone = step.verdict == Verdict::no_such_player;
    if (is_gone && operator_reason_) {
        kick(*operator_reason_);
    } else if (is_gone) {
        log::error({.player = id_}, "the player is not in the store");
        refuse_session(wire::ErrorCode::bad_resume_token);
    }
    if (loaded_ && (step.record.revision < record_.revision || step.record.nonce != record_.nonce))
        on_data_lost(step.record);
    adopt(std::move(step.record));
    if (is_gone || step.verdict == Verdict::rolled_back) return;
    // A request gets no answer then, and its client repeats it to the new holder.
    if (step.verdict == Verdict::elsewhere) return fenced_off ? fenced_off() : void();
    if (then) then(step.verdict);
}

/// The escrow stays open and in the index, and a room keeps the player's result. So once the record is
/// repaired, the next login, result or sweep goes on from there.
void PlayerAgent::set_aside(std::string_view damage) {
    shard_.damaged.add(id_, damage);
    refuse_session(wire::ErrorCode::account_damaged);
    withdraw_ticket();
    drop_copies({});
    record_ = {};
    attempt_ = {};
    news_.clear();
    changed_.reset();
    loaded_ = is_foreign_ = must_find_holder_ = has_party_news_ = false;
}

void PlayerAgent::on_data_lost(const PlayerRecord& restored) {
    // What the client was told no longer holds. It resumes, and hears what Redis has now.
    if (accepted_ || established_) refuse_session(wire::ErrorCode::try_again);
    const bool keeps_seat =
        restored.escrow && restored.escrow->binding &&
        is_bound_to({id_, restored.escrow->id, restored.escrow->attempt}, restored.escrow->binding->room);
    shard_.data_lost_at = now();
    if (binding() != nullptr && !keeps_seat) {
        revoke_seat();
        if (attempt_.seated) call_match_off();
    }
    // The player may have joined it after the pointer to it was lost.
    if (!record_.party.empty() && record_.party != restored.party) leave_roster(record_.party);
    drop_copies(restored);
    seen_through_ = 0;
}

void PlayerAgent::drop_copies(const PlayerRecord& next) {
    data_.clear();
    last_call_ = {};
    refused_before_load_ = next.refused;
    owes_party_ = owes_party_ || is_in_party();
    party_ = {};
    party_is_stale_ = true;
}

void PlayerAgent::send_call() {
    call_->send_at = never;
    call_->send([this](const std::function<void()>& effect) {
        std::unique_ptr<RedisCall> call = std::move(call_);
        if (effect) {
            effect();
        } else if (call->give_up_at <= now()) {
            call->give_up();
        } else {
            call->has_failed = true;
            call->send_at = now() + call_retry;
            call_ = std::move(call);
        }
        shard_.advance(*this);
    });
}

void PlayerAgent::adopt(PlayerRecord record) {
    const Claim before = claim();
    if (shard_.world) note_holder(record);
    if (record.edits != record_.edits) data_.clear();
    if (!loaded_) refused_before_load_ = record.refused;
    record_ = std::move(record);
    loaded_ = true;
    has_party_news_ = false;
    if (claim() == before) return;

    if (attempt_.with_matcher) shard_.control.send(Address::match(), control::TicketClosedT{.claim = before});
    const bool is_same_ticket = claim().escrow() == before.escrow();
    attempt_ = {.leaving = attempt_.leaving && is_same_ticket};
    if (escrow() != nullptr && !is_same_ticket) {
        enter_by_ = never;
        queued_at_ = now() - std::clamp<Millis>(shard_.runtime.wall_time() - escrow()->opened_at, 0ms, 24h);
    }
}

void PlayerAgent::load() {
    // Nothing is lost by giving up: rooms repeat their results, and the sweep comes round again.
    start_write({.send = [this](PlayerStore::Done done) { store().load(id_, std::move(done)); },
                 .give_up =
                     [this] {
                         if (!established_) refuse_session(wire::ErrorCode::try_again);
                         if (!swept_) news_.clear();
                     },
                 .give_up_at = now() + 2s});
}

bool PlayerAgent::is_finished() const {
    return connection_ == ConnectionId::none && !call_ && news_.empty() && escrow() == nullptr &&
           !must_find_holder_ && !is_in_party() && !has_party_news_ && (record_.party.empty() || is_foreign_);
}

PlayerAgent::Tally PlayerAgent::tally() const {
    return {.online = is_online() ? 1 : 0,
            .tickets = escrow() != nullptr && !attempt_.seated ? 1 : 0,
            .open_escrows = escrow() != nullptr || call_ ? 1 : 0,
            .swept = swept_ ? 1 : 0};
}

std::optional<Address> PlayerAgent::room_server() const {
    if (binding() == nullptr) return std::nullopt;
    return Address::room(binding()->server);
}

}  // namespace ringside
