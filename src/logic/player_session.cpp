// One session per player: the newest login wins.

#include "base/display_text.h"
#include "logic/player_agent.h"
#include "wire/client_error.h"

namespace ringside {
namespace {

// More than can wait, so that none is forgotten while a copy does.
constexpr std::size_t remembered_requests = 512;

void send_kick(Shard& shard, ConnectionId connection, SessionKey session,
               wire::KickReason reason = wire::KickReason::logged_in_elsewhere) {
    shard.control.send(Address::gate(gate_of(connection)),
                       control::KickT{.connection = connection, .session = session, .reason = reason});
}

}  // namespace

void PlayerAgent::on_session_opened(const control::SessionOpenedT& opened) {
    if (rank_of(opened.session) < rank_of(session_))
        return send_kick(shard_, opened.connection, opened.session);
    if (opened.connection != connection_) kick();
    operator_reason_.reset();
    session_ = opened.session;
    connection_ = opened.connection;
    nonce_ = opened.nonce;
    if (loaded_ && nonce_ != record_.nonce) on_doubt();
    accepted_ = false;
    established_ = opened.established;
    clients_tenure_ = opened.owner_epoch;
    must_take_ = shard_.world.has_value();
    connected_at_ = now();
}

void PlayerAgent::on_session_closed(ConnectionId connection) {
    if (connection != connection_ || connection == ConnectionId::none) return;
    connection_ = ConnectionId::none;
    offline_since_ = now();
    must_take_ = false;
    requests_.clear();
    copies_.clear();
}

void PlayerAgent::tell_gate_of_session() {
    control::SessionAcceptedT accepted{.player = id_,
                                       .connection = connection_,
                                       .coins = record_.coins,
                                       .rating = record_.rating,
                                       .open_ticket = record_.escrow ? record_.ticket : 0,
                                       .in_party = !record_.party.empty(),
                                       .name = record_.name,
                                       .owner_epoch = record_.owner.epoch};
    if (shard_.world) list_other_hosts(accepted);
    shard_.control.send(Address::gate(gate_of(connection_)), accepted);
}

void PlayerAgent::accept_session() {
    if (session_.number() < record_.session) return kick();
    accepted_ = true;
    tell_gate_of_session();
    // What the last process had not published is lost.
    retell_at_ = never;
    if (established_) return retell();
    owes_party_ = !record_.party.empty();
    tell_unseen_outcomes();
    attempt_.ask_at = {};
    attempt_.told_token = {};
}

void PlayerAgent::retell() {
    retell_at_ = never;
    tell_unseen_outcomes();
    if (escrow() != nullptr && is_current({record_.queued_by})) repeat_queued(record_.queued_by.id);
    owes_party_ = true;
    attempt_.ask_at = {};
    attempt_.told_token = {};
}

void PlayerAgent::refuse_session(wire::ErrorCode code) {
    if (connection_ == ConnectionId::none) return;
    shard_.control.send(
        Address::gate(gate_of(connection_)),
        control::SessionRefusedT{.connection = connection_, .session = session_, .code = code});
    on_session_closed(connection_);
}

void PlayerAgent::kick(wire::KickReason reason) {
    if (connection_ == ConnectionId::none) return;
    send_kick(shard_, connection_, session_, reason);
    on_session_closed(connection_);
}

void PlayerAgent::reload() {
    const auto act = [this, reason = *std::exchange(changed_, std::nullopt), coins = record_.coins,
                      epoch = record_.owner.epoch](Verdict) {
        if (session_.number() < record_.session) return kick(reason);
        if (record_.coins != coins && record_.owner.epoch == epoch) tell_profile(0);
    };
    start_write(
        {.send = [this](PlayerStore::Done done) { store().load(id_, std::move(done)); }, .then = act});
}

void PlayerAgent::give_up_in_doubt(Asked asked, wire::KickReason if_revoked) {
    refuse(asked, wire::ErrorCode::try_again);
    changed_ = changed_.value_or(if_revoked);
}

void PlayerAgent::log_out(Asked asked) {
    start_write(
        {.send = [this,
                  asked](PlayerStore::Done done) { store().revoke(id_, asked.key.session, std::move(done)); },
         .then =
             [this, asked](Verdict) {
                 if (is_current(asked)) kick(wire::KickReason::logged_out);
             },
         .give_up = [this, asked] { give_up_in_doubt(asked, wire::KickReason::logged_out); },
         .give_up_at = asked.deadline});
}

void PlayerAgent::set_name(Asked asked, const std::string& name) {
    if (!is_display_text(name)) return refuse(asked, wire::ErrorCode::bad_name);
    start_write(
        {.send = [this, name](PlayerStore::Done done) { store().set_name(id_, name, std::move(done)); },
         .then =
             [this, asked](Verdict) {
                 if (is_current(asked)) tell_profile(asked.key.id);
             },
         .give_up = [this, asked] { give_up_in_doubt(asked, wire::KickReason::logged_in_elsewhere); },
         .give_up_at = asked.deadline});
}

void PlayerAgent::tell_profile(std::uint32_t request) {
    tell(
        wire::ProfileT{
            .player = raw(id_), .coins = record_.coins, .rating = record_.rating, .name = record_.name},
        request);
}

void PlayerAgent::refuse(std::uint32_t request, wire::ErrorCode code, std::string_view detail) {
    if (connection_ == ConnectionId::none) return;
    shard_.runtime.gauges().refusals.at(raw(code)).add();
    wire::ErrorT error = client_error(code, detail);
    if (request != 0) {
        Copies& copies = copies_of(request);
        if (!copies.refusal && (code != wire::ErrorCode::try_again || has_no_effect(request)))
            copies.refusal = code;
        error.covers_all_copies = copies.refusal.has_value();
        // This process may die before a later copy comes, and the next would take that for a new request.
        error.copy = copies.latest;
    }
    shard_.fan_out.deliver_to(connection_, shard_.frames.build(error, request));
}

PlayerAgent::Copies& PlayerAgent::copies_of(std::uint32_t request) {
    const auto found = std::ranges::find(copies_, request, &Copies::request);
    if (found != copies_.end()) return *found;
    if (copies_.size() == remembered_requests) copies_.erase(copies_.begin());
    return copies_.emplace_back(Copies{.request = request});
}

bool PlayerAgent::repeat_refusal(std::uint32_t request) {
    const auto found = std::ranges::find(copies_, request, &Copies::request);
    if (found == copies_.end()) return false;
    const std::optional<wire::ErrorCode> code = found->refusal;
    if (code) refuse(request, *code);
    return code.has_value();
}

/// No copy of the request has taken effect or is under way, in this process or an earlier one.
bool PlayerAgent::has_no_effect(std::uint32_t request) const {
    const RequestKey key{session_.number(), request};
    const bool may_be_stored_call =
        request <= latest_call_ && data_.empty() && (established_ || session_.resume() != 0);
    return loaded_ && !(call_ && request == handling_) && key > record_.last_request &&
           key > last_call_.request && key > last_charge_ && !may_be_stored_call;
}

void PlayerAgent::decline(Asked asked, wire::ErrorCode code, std::string_view detail) {
    if (!is_current(asked) || !shard_.redis.available()) return refuse(asked, wire::ErrorCode::try_again);
    start_write(
        {.send =
             [this, asked, code](PlayerStore::Done done) {
                 store().note_refusal(id_, {asked.key, code}, std::move(done));
             },
         .then = [this, asked, code, text = std::string{detail}](Verdict) { refuse(asked, code, text); },
         .give_up = [this, asked] { refuse(asked, wire::ErrorCode::try_again); },
         .give_up_at = asked.deadline});
}

bool PlayerAgent::repeat_decline(Asked asked) {
    if (asked.key > refused_before_load_.request) return false;
    if (asked.key == refused_before_load_.request) {
        refuse(asked, refused_before_load_.code);
    } else {
        refuse(asked, wire::ErrorCode::out_of_turn, "a later request has been refused");
    }
    return true;
}

}  // namespace ringside
