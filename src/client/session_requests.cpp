#include <algorithm>

#include "client/session_state.h"

namespace ringside {
namespace {

constexpr std::size_t max_pending_requests = 1024;
constexpr Duration resend_after = 1s;
constexpr unsigned longest_resend_factor = 4;
/// A Leave has no answer of its own, so silence says less about it.
constexpr Duration resend_leave_after = 5s;
constexpr Duration retry_enter_after = 100ms;

wire::LoginT to_wire(const request::Login& login) {
    return {.device = login.device,
            .name = login.name,
            .password = login.password,
            .create = login.create,
            .jwt = login.jwt,
            .token = login.session_token};
}
wire::LinkT to_wire(const request::Link& link) {
    return {.name = link.name, .password = link.password, .jwt = link.jwt};
}
wire::SetNameT to_wire(const request::SetName& set) { return {.name = set.name}; }
wire::LogOutT to_wire(const request::LogOut& /*log_out*/) { return {}; }
wire::GetProfileT to_wire(const request::Profile& /*profile*/) { return {}; }
wire::QueueT to_wire(const request::Queue& queue) {
    return {.mode = queue.mode, .make_private = queue.make_private, .code = queue.code};
}
wire::CancelT to_wire(const request::Cancel& /*cancel*/) { return {}; }
wire::LeaveT to_wire(const request::Leave& /*leave*/) { return {}; }
wire::NewPartyT to_wire(const request::NewParty& /*create*/) { return {}; }
wire::JoinPartyT to_wire(const request::JoinParty& join) { return {.code = join.code}; }
wire::LeavePartyT to_wire(const request::LeaveParty& /*leave*/) { return {}; }
wire::KickFromPartyT to_wire(const request::KickFromParty& kick) { return {.player = raw(kick.player)}; }
wire::CallT to_wire(const request::Call& call) {
    return {.game = call.game, .type = call.type, .payload = call.payload};
}
wire::GetLeaderboardT to_wire(const request::Leaderboard& ask) {
    return {.top = ask.top, .around = ask.around};
}

wire::EnterT to_wire(const request::Enter& enter) {
    const EntryToken token = enter.token.value_or(EntryToken{});
    return {.room = raw(enter.room.value_or(RoomId::none)),
            .server = token.server,
            .token = {token.high, token.low}};
}

}  // namespace

Bytes ClientSession::State::encode(const Request& request, std::uint32_t id, std::uint16_t copy) {
    return std::visit([&](const auto& message) { return builder().build(to_wire(message), id, copy); },
                      request);
}

std::uint32_t ClientSession::State::submit(const Request& request, bool automatic) {
    const std::uint32_t id = ++last_request_;
    if (pending_.size() >= max_pending_requests && !automatic) {
        report("backlog_full", "too many requests are unanswered; wait for their answers", id);
        return id;
    }
    Pending& pending = pending_.emplace_back(Pending{.id = id, .request = request, .automatic = automatic});
    if (auto* enter = std::get_if<request::Enter>(&pending.request)) complete(*enter);
    // Nothing rides behind a Resume: were that refused, the request would be too.
    if (has_connection() && returning_request_ == 0) transmit(pending);
    return id;
}

void ClientSession::State::transmit(Pending& pending) {
    // Inputs that wait for the seat were given first, and must not be overtaken.
    if (pending.is<request::Leave>() && pending.held && seat_.inputs.has_waiting()) {
        pending.resend_at = std::min(pending.resend_at, now_ + resend_after);
        return;
    }
    // The server remembers one answer, so a call waits for the one before it.
    if (pending.is<request::Call>() &&
        &*std::ranges::find_if(pending_, &Pending::is<request::Call>) != &pending)
        return;
    ++pending.sends;
    write(encode(pending.request, pending.id, pending.latest_copy()));
    pending.held = false;
    if (pending.is<request::Login>()) {
        if (!logged_in_) asked_at_ = now_;
    } else if (pending.is<request::Leave>()) {
        pending.resend_at = now_ + resend_leave_after;
    } else {
        pending.resend_at = now_ + resend_after * std::min(pending.sends, longest_resend_factor);
    }
}

void ClientSession::State::transmit_held() {
    for (Pending& pending : pending_) {
        if (pending.held) transmit(pending);
    }
}

void ClientSession::State::resend_overdue() {
    // Once the server has charged for a Queue, it no longer repeats its answer to an earlier one. So they go
    // together.
    const bool is_a_queue_due = std::ranges::any_of(pending_, [this](const Pending& pending) {
        return pending.is<request::Queue>() && pending.resend_at <= now_;
    });
    for (Pending& pending : pending_) {
        if (pending.resend_at > now_ && !(is_a_queue_due && pending.is<request::Queue>() && !pending.held))
            continue;
        pending.held = false;
        transmit(pending);
    }
}

/// Ids make a request safe to repeat within one login only.
void ClientSession::State::abandon_sent_requests() {
    const auto unsafe = [](const Pending& pending) {
        return pending.sends > 0 &&
               (pending.is<request::Queue>() || pending.is<request::Cancel>() || pending.is<request::Call>());
    };
    for (const Pending& pending : pending_) {
        if (unsafe(pending)) {
            report("session_lost", "the login was lost; the request may have taken effect", pending.id);
        }
    }
    std::erase_if(pending_, unsafe);
    release_early_outcome();
}

std::optional<ClientSession::State::Pending> ClientSession::State::take_pending(std::uint32_t id) {
    const auto found = std::ranges::find(pending_, id, &Pending::id);
    if (found == pending_.end()) return std::nullopt;
    Pending taken = std::move(*found);
    pending_.erase(found);
    return taken;
}

void ClientSession::State::answer(std::uint32_t request, Event event) {
    if (request == 0 || take_pending(request)) events_.push_back(std::move(event));
}

void ClientSession::State::on_refusal(const wire::Error& refusal, event::Error error) {
    const wire::ErrorCode code = refusal.code();
    if (error.request == RequestId::none) return events_.push_back(std::move(error));
    const auto found = std::ranges::find(pending_, raw(error.request), &Pending::id);
    if (found == pending_.end()) return;

    // A later copy may meet a server that has restarted, and forgotten this.
    if (refusal.covers_all_copies() && refusal.copy() != found->latest_copy()) return;
    if (code == wire::ErrorCode::try_again || code == wire::ErrorCode::rate_limited) {
        if (found->is<request::Enter>() && (found->automatic || code == wire::ErrorCode::try_again)) {
            found->resend_at = now_ + std::max<Duration>(error.retry_after, retry_enter_after);
            return;
        }
        // One copy was turned away, but another may yet take effect.
        if (found->sends > 1 && !refusal.covers_all_copies() && !found->is<request::Login>()) return;
    }
    const Pending refused = std::move(*found);
    pending_.erase(found);

    // An Enter that a fresher token has replaced is expected to fail.
    if (refused.automatic && (seat_.inside || is_pending<request::Enter>())) return;
    events_.emplace_back(std::move(error));
    if (refused.is<request::Login>() && !logged_in_ && !is_pending<request::Login>()) {
        asked_at_.reset();
        outage_since_.reset();
    }
    if (refused.is<request::Call>()) transmit_held();
    if (refused.is<request::Queue>() && !is_queue_in_doubt()) release_early_outcome();
    if (refused.is<request::Enter>() && !seat_.inside && !on_the_way_in()) discard_inputs();
}

void ClientSession::State::on_queued(const wire::Queued& queued, std::uint32_t request) {
    if (!take_pending(request)) return;
    forget_tickets_from(queued.ticket());
    account_.last_queued_ticket = queued.ticket();
    if (early_outcome_ && early_outcome_->first < queued.ticket()) release_early_outcome();
    events_.emplace_back(
        event::Queued{queued.ticket(), queued.coins(), flatbuffers::GetString(queued.code())});
    release_early_outcome();
}

void ClientSession::State::on_answer(const wire::Answer& reply, std::uint32_t request) {
    const std::optional<Pending> call = take_pending(request);
    if (!call || !call->is<request::Call>()) return;
    const Bytes payload = bytes_of(reply.payload());
    events_.emplace_back(event::Answer{RequestId{request},
                                       std::get<request::Call>(call->request).game,
                                       reply.type(),
                                       {payload.begin(), payload.end()},
                                       reply.coins()});
    transmit_held();
}

void ClientSession::State::on_party(const wire::Party& party, std::uint32_t request) {
    event::Party now{flatbuffers::GetString(party.code())};
    if (party.members() != nullptr) {
        // The verifier does not check that they are aligned.
        now.members.resize(party.members()->size());
        std::copy_n(party.members()->Data(), now.members.size() * sizeof(PlayerId),
                    reinterpret_cast<std::uint8_t*>(now.members.data()));
    }
    const bool is_news = now.code != account_.party.code || now.members != account_.party.members;
    account_.party = now;
    if (take_pending(request) || is_news) events_.emplace_back(std::move(now));
}

void ClientSession::State::on_leaderboard(const wire::Leaderboard& board, std::uint32_t request) {
    const auto read = [](const flatbuffers::Vector<const wire::Standing*>* rows) {
        std::vector<event::Standing> standings;
        for (std::size_t at = 0; rows != nullptr && at < rows->size(); ++at) {
            const auto row = read_object<wire::Standing>(
                {rows->Data() + at * sizeof(wire::Standing), sizeof(wire::Standing)});
            standings.push_back({row.rank(), PlayerId{row.player()}, row.rating()});
        }
        return standings;
    };
    answer(request, event::Leaderboard{read(board.top()), read(board.around())});
}

bool ClientSession::State::is_queue_in_doubt() const {
    return std::ranges::any_of(
        pending_, [](const Pending& pending) { return pending.is<request::Queue>() && pending.sends > 0; });
}

void ClientSession::State::on_outcome(std::uint32_t ticket, Event outcome, std::uint32_t request) {
    take_pending(request);
    // When Queued is lost, the outcome may come before the server has seen the repeated Queue.
    const bool early = is_queue_in_doubt() && ticket > account_.last_queued_ticket;
    if (early_outcome_ && early_outcome_->first < ticket) release_early_outcome();
    if (early) {
        early_outcome_ = std::make_unique<std::pair<std::uint32_t, Event>>(ticket, std::move(outcome));
    } else {
        report_outcome(ticket, std::move(outcome));
    }
}

/// The server says that `ticket` is new or open. After a restore from a backup it uses numbers again, and
/// what was heard under them before must not pass for a repeat.
void ClientSession::State::forget_tickets_from(std::uint32_t ticket) {
    account_.last_ended_ticket = std::min(account_.last_ended_ticket, ticket - 1);
    account_.last_queued_ticket = std::min(account_.last_queued_ticket, ticket);
}

void ClientSession::State::release_early_outcome() {
    if (const auto early = std::move(early_outcome_)) report_outcome(early->first, std::move(early->second));
}

void ClientSession::State::report_outcome(std::uint32_t ticket, Event outcome) {
    write(builder().build(wire::OutcomeSeenT{.ticket = ticket}));
    if (ticket <= account_.last_ended_ticket) return;
    account_.last_ended_ticket = ticket;

    if (ticket >= std::max(seat_.match.ticket, account_.last_queued_ticket)) {
        // Repeated later, these would act on the player's next ticket.
        std::erase_if(pending_, [](const Pending& pending) {
            return pending.is<request::Leave>() || (pending.is<request::Cancel>() && pending.sends > 1);
        });
    }
    const RoomId room = ticket == seat_.match.ticket ? seat_.match.room : RoomId::none;
    if (ticket == seat_.match.ticket) vacate_seat();
    events_.push_back(std::move(outcome));
    // The outcome may have passed an Entered that waits behind a full ring.
    const auto is_too_late = [room](const Pending& pending) {
        const auto* enter = std::get_if<request::Enter>(&pending.request);
        return room != RoomId::none && enter != nullptr && enter->room == room;
    };
    for (const Pending& pending : pending_) {
        if (is_too_late(pending)) report("bad_token", "the ticket has ended", pending.id);
    }
    std::erase_if(pending_, is_too_late);
}

}  // namespace ringside
