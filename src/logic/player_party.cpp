// A player's party. Its roster in Redis is the truth, and the player's record only points to it.

#include "logic/player_agent.h"

namespace ringside {
namespace {

using PartyStep = LobbyStore::PartyStep;
using wire::ErrorCode;

constexpr Duration party_retry = 1s;

/// It outlives the player's agent, and is sent again through a minute or so without Redis.
void remove_from_roster(Shard& shard, PlayerId player, const std::string& code, unsigned tries = 12'000) {
    shard.lobby.party(
        PartyStep::remove, code, player, player,
        [&shard, player, code, tries](std::optional<LobbyStore::PartyReply> reply) {
            if (!reply) return tries > 1 ? remove_from_roster(shard, player, code, tries - 1) : void();
            reply->party.members.push_back(player);
            for (const PlayerId member : reply->party.members)
                shard.control.send(
                    Address::match(),
                    control::PartyNewsT{.to = member, .party = code, .version = reply->party.version});
        });
}

}  // namespace

void PlayerAgent::enter_party(Asked asked, PartyStep step, const std::optional<std::string>& code) {
    if (!code) return refuse(asked, ErrorCode::bad_code);
    if (!is_party_known()) return refuse(asked, ErrorCode::try_again);
    if (is_party_step_done(asked)) return tell_party(asked.key.id);
    if (is_in_party()) {
        const bool is_repeat =
            step == PartyStep::create ? party_.members.front() == id_ : party_.code == *code;
        return is_repeat ? tell_party(asked.key.id) : refuse(asked, ErrorCode::already_in_party);
    }
    start_write({.send = [this, code](
                             PlayerStore::Done done) { store().point_to_party(id_, *code, std::move(done)); },
                 .then = [this, asked, step](Verdict) { call_party(asked, step); },
                 .give_up = [this, asked] { refuse(asked, ErrorCode::try_again); },
                 .give_up_at = asked.deadline});
}

void PlayerAgent::remove_from_party(Asked asked, PlayerId target) {
    if (!is_party_known()) return refuse(asked, ErrorCode::try_again);
    if (is_party_step_done(asked)) return tell_party(asked.key.id);
    if (is_in_party()) return call_party(asked, PartyStep::remove, target);
    target == id_ ? tell_party(asked.key.id) : refuse(asked, ErrorCode::not_party_leader);
}

/// With no request behind it, it is tried once, so that a return to a match never waits for it.
void PlayerAgent::call_party(Asked asked, PartyStep step, PlayerId target) {
    party_is_stale_ = false;
    start_call<LobbyStore::PartyReply>(
        [this, step, target](auto done) { shard_.lobby.party(step, record_.party, id_, target, done); },
        [this, asked, step, target](LobbyStore::PartyReply reply) {
            if (reply.refusal) refuse(asked, *reply.refusal);
            if (!reply.refusal) last_party_step_ = std::max(last_party_step_, asked.key);
            // One who is kicked just after joining is in neither the old copy of the roster nor the new.
            if (!reply.refusal && target != PlayerId::none && std::ranges::count(party_.members, target) == 0)
                tell_members({target}, {.party = reply.party.code, .version = reply.party.version});
            // Parties have no fence, so another host may be the holder by now.
            if (!reply.refusal && target == id_ && shard_.world)
                shard_.control.send(Address::match(), control::PartyNewsT{.to = id_,
                                                                          .party = reply.party.code,
                                                                          .version = reply.party.version});
            adopt_party(std::move(reply.party), is_current(asked) && !reply.refusal ? asked.key.id : 0);
            if (shard_.world && !reply.refusal && (step == PartyStep::join || step == PartyStep::create))
                confirm_party();
        },
        [this, asked] {
            refuse(asked, ErrorCode::try_again);
            party_is_stale_ = true;
            tend_party_at_ = now() + party_retry;
        },
        asked.deadline);
}

/// Another host may have taken the player meanwhile, found no membership yet, and removed the pointer.
void PlayerAgent::confirm_party() {
    start_write({.send = [this, code = record_.party](
                             PlayerStore::Done done) { store().point_to_party(id_, code, std::move(done)); },
                 .fenced_off =
                     [this, code = record_.party] {
                         if (record_.party != code) leave_roster(code);
                     }});
}

void PlayerAgent::adopt_party(Party party, std::uint32_t request) {
    const bool is_member = std::ranges::count(party.members, id_) != 0;
    if (party.version != party_.version && (is_member || is_in_party())) {
        std::vector<PlayerId> concerned = party.members;
        for (const PlayerId previous : party_.members) {
            if (std::ranges::count(party.members, previous) == 0) concerned.push_back(previous);
        }
        tell_members(concerned, {.party = party.code, .version = party.version});
        owes_party_ = true;
        if (binding() == nullptr) attempt_.ask_at = {};
    }
    party_ = is_member ? std::move(party) : Party{};
    if (request != 0) tell_party(request);
}

void PlayerAgent::tend_party() {
    if (owes_party_ && is_online() && is_party_known()) tell_party();
    if (record_.party.empty() || !has_come(tend_party_at_)) return;
    if (party_is_stale_) return call_party({}, PartyStep::read);
    if (!is_in_party()) {
        return start_write(
            {.send = [this](PlayerStore::Done done) { store().point_to_party(id_, {}, std::move(done)); },
             .then =
                 // Another host, or a restore, may have put the player back on the roster meanwhile.
             [this, code = record_.party](Verdict) { leave_roster(code); },
             .give_up = [this] { tend_party_at_ = now() + party_retry; },
             .give_up_at = now()});
    }
    // The others cannot be matched while one member stays away.
    if (connection_ == ConnectionId::none && has_come(offline_since_ + shard_.config.timeouts.reconnect)) {
        if (!shard_.world) return call_party({}, PartyStep::remove, id_);
        // This write changes nothing, but finds out if the player is back at another host.
        start_write({.send =
                         [this](PlayerStore::Done done) {
                             store().point_to_party(id_, record_.party, std::move(done));
                         },
                     .then =
                         [this](Verdict) {
                             if (connection_ == ConnectionId::none) call_party({}, PartyStep::remove, id_);
                         },
                     .give_up = [this] { tend_party_at_ = now() + party_retry; },
                     .give_up_at = now()});
    }
}

void PlayerAgent::leave_roster(const std::string& code) { remove_from_roster(shard_, id_, code); }

void PlayerAgent::on_party_news(const control::PartyNewsT& news) {
    has_party_news_ = !loaded_;
    must_find_holder_ = must_find_holder_ || (shard_.world && (!loaded_ || is_foreign_));
    if (loaded_ && news.party != record_.party) return;
    if (news.version != party_.version) party_is_stale_ = true;
    if (news.queued != PlayerId::none) {
        tell(wire::PartyQueuedT{.player = raw(news.queued), .mode = news.mode, .code = news.code});
    }
}

void PlayerAgent::on_party_news_lost() {
    if (record_.party.empty()) return;
    party_is_stale_ = true;
    tell_members(party_.members, {.party = party_.code, .version = party_.version});
}

void PlayerAgent::tell_party(std::uint32_t request) {
    wire::PartyT party{.code = party_.code};
    for (const PlayerId member : party_.members) party.members.push_back(raw(member));
    tell(party, request);
    owes_party_ = false;
}

void PlayerAgent::tell_members(const std::vector<PlayerId>& members, control::PartyNewsT news) {
    for (const PlayerId member : members) {
        news.to = member;
        if (member != id_) shard_.control.send(Address::match(), news);
    }
}

}  // namespace ringside
