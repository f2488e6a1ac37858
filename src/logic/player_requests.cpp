// A player's lobby requests, handled one at a time and in order.

#include "logic/player_agent.h"

namespace ringside {
namespace {

using wire::ErrorCode;

constexpr Duration request_timeout = 3s;
constexpr std::size_t max_waiting_requests = 256;

}  // namespace

void PlayerAgent::on_request(ConnectionId connection, const wire::ClientFrame& frame) {
    if (connection != connection_) return;
    if (const wire::OutcomeSeen* seen = frame.message_as_OutcomeSeen())
        return note_outcome_seen(seen->ticket());
    const std::uint32_t id = frame.request();
    if (id != 0 && std::ranges::any_of(requests_, [&](const Request& waiting) { return waiting.id == id; }))
        return;
    if (requests_.size() >= max_waiting_requests) return refuse(id, ErrorCode::try_again);

    wire::ClientFrameT unpacked;
    frame.UnPackTo(&unpacked);
    requests_.push_back({id, now() + request_timeout, std::move(unpacked.message)});
}

void PlayerAgent::expire_requests() {
    while (!requests_.empty() && has_come(requests_.front().deadline)) {
        refuse(requests_.front().id, ErrorCode::try_again);
        requests_.erase(requests_.begin());
    }
    if (requests_.empty()) requests_.shrink_to_fit();
}

bool PlayerAgent::handle_next_request() {
    using enum wire::ClientMessage;
    if (requests_.empty() || !has_come(attempt_.outcome_due)) return false;
    // Until the room answers, nobody knows whether the match came first.
    if (requests_.front().message.type == Cancel && binding() != nullptr && !attempt_.seated) return false;

    const Request request = std::move(requests_.front());
    requests_.erase(requests_.begin());
    switch (request.message.type) {
        case GetProfile:
            tell(wire::ProfileT{.player = raw(id_), .coins = record_.coins, .rating = record_.rating},
                 request.id);
            break;
        case Queue: queue(request, request.message.AsQueue()->mode); break;
        case Cancel: cancel(request.id); break;
        case Leave: leave(request.id); break;
        default: refuse(request.id, ErrorCode::out_of_turn);
    }
    return true;
}

void PlayerAgent::queue(const Request& request, const std::string& mode_name) {
    if (request.id == 0) return refuse(request.id, ErrorCode::malformed_frame);
    const auto mode = shard_.config.modes.find(mode_name);
    if (mode == shard_.config.modes.end()) return refuse(request.id, ErrorCode::unknown_mode);

    const RequestKey key{session_.number(), request.id};
    if (escrow() != nullptr && key != record_.last_request)
        return refuse(request.id, ErrorCode::already_queued);
    if (key <= record_.last_request) return repeat_queued(request.id, mode->second.fee);
    if (shard_.runtime.is_draining()) return refuse(request.id, ErrorCode::shutting_down);
    if (!shard_.store.available()) return refuse(request.id, ErrorCode::try_again);
    charge(request, mode->second);
}

void PlayerAgent::repeat_queued(std::uint32_t request, Coins fee) {
    const std::optional<Outcome>& outcome = record_.outcome;
    const Coins paid_since = !outcome ? 0 : outcome->refund ? fee : outcome->reward;
    tell(wire::QueuedT{.ticket = record_.ticket, .coins = record_.coins - paid_since}, request);
    tell_outcome();
}

void PlayerAgent::charge(const Request& request, const Mode& mode) {
    Runtime& runtime = shard_.runtime;
    const RequestKey key{session_.number(), request.id};
    const Escrow opening{.id = std::bit_cast<EscrowId>(std::array{runtime.random(), runtime.random()}),
                         .mode = mode.name,
                         .fee = mode.fee,
                         .boot = runtime.boot(),
                         .opened_at = runtime.wall_time(),
                         .due = runtime.wall_time() + escrow_lease};
    const auto answer = [this, key](Verdict verdict) {
        // A later login has other request ids, and learns of the ticket when it is accepted.
        if (key.session != session_.number()) return;
        switch (verdict) {
            case Verdict::applied: return repeat_queued(key.id, 0);
            case Verdict::not_enough_coins: return refuse(key.id, ErrorCode::not_enough_coins);
            case Verdict::stale_session: return kick();
            default:
                return refuse(key.id, escrow() != nullptr ? ErrorCode::already_queued : ErrorCode::try_again);
        }
    };
    start_write(
        {.send = [this, key, opening](
                     PlayerStore::Done done) { shard_.store.charge(id_, key, opening, std::move(done)); },
         .then = answer,
         .give_up =
             [this, answer, id = opening.id] {
                 answer(Verdict::conflict);
                 void_escrow(id);
             },
         .give_up_at = request.deadline});
}

void PlayerAgent::cancel(std::uint32_t request) {
    if (request == 0) return refuse(request, ErrorCode::malformed_frame);
    const RequestKey key{session_.number(), request};
    if (key == record_.last_request && record_.outcome) return tell_outcome(request);
    if (key <= record_.last_request || escrow() == nullptr) return refuse(request, ErrorCode::not_queued);
    if (binding() != nullptr) return refuse(request, ErrorCode::already_matched);
    if (!shard_.store.available()) return refuse(request, ErrorCode::try_again);
    refund(wire::RefundReason::cancelled, request);
}

void PlayerAgent::leave(std::uint32_t request) {
    if (binding() == nullptr) return refuse(request, ErrorCode::not_in_room);
    attempt_.leaving = true;
    attempt_.ask_at = {};
    on_leaving();
}

void PlayerAgent::on_leaving() {
    if (binding() != nullptr) attempt_.outcome_due = now() + request_timeout;
}

void PlayerAgent::note_outcome_seen(std::uint32_t ticket) {
    if (!loaded_ || !record_.outcome || record_.outcome_seen || ticket != record_.ticket) return;
    record_.outcome_seen = true;
    // If this is lost, the next login hears the outcome once more.
    shard_.store.mark_outcome_seen(id_, ticket, [](const std::optional<Step>&) {});
}

}  // namespace ringside
