// A player's lobby requests, handled one at a time and in order.

#include "logic/player_agent.h"
#include "logic/short_code.h"

namespace ringside {
namespace {

using wire::ErrorCode;

constexpr Duration request_timeout = 3s;
constexpr std::size_t max_waiting_requests = 256;
// Two of the largest frames, since a client sends a Call only when the one before it is answered.
constexpr std::size_t max_waiting_bytes = std::size_t{36} * 1024;
constexpr std::uint16_t max_standings = 100;

}  // namespace

void PlayerAgent::on_request(ConnectionId connection, const wire::ClientFrame& frame, std::size_t bytes) {
    if (connection != connection_) return;
    if (const wire::OutcomeSeen* seen = frame.message_as_OutcomeSeen())
        return note_outcome_seen(seen->ticket());
    const std::uint32_t id = frame.request();
    if (id != 0 && frame.copy() != 0) copies_of(id).latest = frame.copy();
    if (repeat_refusal(id)) return;
    if (id != 0 && std::ranges::any_of(requests_, [&](const Request& waiting) { return waiting.id == id; }))
        return;
    if (frame.message_as_Call() != nullptr) latest_call_ = id;
    std::size_t waiting_bytes = bytes;
    for (const Request& waiting : requests_) waiting_bytes += waiting.bytes;
    if (requests_.size() >= max_waiting_requests || waiting_bytes > max_waiting_bytes)
        return refuse(id, ErrorCode::try_again);

    wire::ClientFrameT unpacked;
    frame.UnPackTo(&unpacked);
    requests_.push_back({id, now() + request_timeout, bytes, std::move(unpacked.message)});
}

void PlayerAgent::expire_requests() {
    while (!requests_.empty() && has_come(requests_.front().deadline)) {
        // An earlier copy of a Leave may have reached the room, and the client repeats it until it knows.
        const Request& late = requests_.front();
        if (late.message.type != wire::ClientMessage::Leave || copies_of(late.id).latest == 0)
            refuse(late.id, ErrorCode::try_again);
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
    if (repeat_refusal(request.id)) return true;
    handling_ = request.id;
    const Asked asked{{session_.number(), request.id}, request.deadline};
    switch (request.message.type) {
        case GetProfile: tell_profile(request.id); break;
        case SetName: set_name(asked, request.message.AsSetName()->name); break;
        case LogOut: log_out(asked); break;
        case Queue: queue(asked, *request.message.AsQueue()); break;
        case Cancel: cancel(request.id); break;
        case Leave: leave(request.id); break;
        case NewParty:
            enter_party(asked, LobbyStore::PartyStep::create, make_code(shard_.runtime.random()));
            break;
        case JoinParty:
            enter_party(asked, LobbyStore::PartyStep::join, read_code(request.message.AsJoinParty()->code));
            break;
        case LeaveParty: remove_from_party(asked, id_); break;
        case KickFromParty:
            remove_from_party(asked, PlayerId{request.message.AsKickFromParty()->player});
            break;
        case GetLeaderboard: show_leaderboard(asked, *request.message.AsGetLeaderboard()); break;
        case Call: call_lobby(asked, *request.message.AsCall()); break;
        default: refuse(request.id, ErrorCode::out_of_turn);
    }
    return true;
}

void PlayerAgent::queue(Asked asked, const wire::QueueT& wanted) {
    if (asked.key.id == 0) return refuse(asked, ErrorCode::malformed_frame);
    if (escrow() != nullptr && asked.key != record_.last_request)
        return decline(asked, ErrorCode::already_queued);
    if (asked.key <= record_.last_request) {
        if (asked.key != record_.queued_by) return refuse(asked, ErrorCode::already_queued);
        return repeat_queued(asked.key.id);
    }
    if (repeat_decline(asked)) return;
    if (shard_.runtime.is_draining()) return refuse(asked, ErrorCode::shutting_down);
    if (!shard_.redis.available() || !is_party_known() || (shard_.world && !shard_.world->has_lease()))
        return refuse(asked, ErrorCode::try_again);

    if (!wanted.code.empty() || wanted.mode.empty()) {
        const std::optional<std::string> code = read_code(wanted.code);
        if (!code) return refuse(asked, wanted.code.empty() ? ErrorCode::unknown_mode : ErrorCode::bad_code);
        return start_call<std::string>(
            asked, [this, code](auto done) { shard_.lobby.find_code(*code, done); },
            [this, asked, code, named = wanted.mode](const std::string& name) {
                if (name.empty() || (!named.empty() && named != name))
                    return refuse(asked, ErrorCode::bad_code);
                if (const Mode* mode = admit(asked, name)) charge(asked, *mode, *code);
            });
    }
    const Mode* mode = admit(asked, wanted.mode);
    if (mode == nullptr) return;
    if (!wanted.make_private) return charge(asked, *mode, {});
    const std::string code = make_code(shard_.runtime.random());
    start_call<std::string>(
        asked, [this, code, mode](auto done) { shard_.lobby.save_code(code, mode->name, done); },
        [this, asked, code, mode](const std::string&) { charge(asked, *mode, code); });
}

/// Null, with the request refused, unless the player meets the mode's conditions.
const Mode* PlayerAgent::admit(Asked asked, const std::string& mode_name) {
    const auto found = shard_.config.modes.find(mode_name);
    const auto refusal = [&]() -> std::optional<ErrorCode> {
        if (found == shard_.config.modes.end()) return ErrorCode::unknown_mode;
        const Mode& mode = found->second;
        if (record_.rating < mode.min_rating) return ErrorCode::rating_too_low;
        if (record_.rating > mode.max_rating) return ErrorCode::rating_too_high;
        if (party_.members.size() > mode.team_size(0)) return ErrorCode::party_too_large;
        return std::nullopt;
    }();
    if (!refusal) return &found->second;
    *refusal == ErrorCode::unknown_mode ? refuse(asked, *refusal) : decline(asked, *refusal);
    return nullptr;
}

void PlayerAgent::charge(Asked asked, const Mode& mode, const std::string& code) {
    Runtime& runtime = shard_.runtime;
    const Escrow opening{.id = std::bit_cast<EscrowId>(std::array{runtime.random(), runtime.random()}),
                         .mode = mode.name,
                         .fee = mode.fee,
                         .host = runtime.host_id(),
                         .opened_at = runtime.wall_time(),
                         .due = runtime.wall_time() + escrow_lease,
                         .code = code,
                         .home = shard_.world ? runtime.host_id() : 0};
    // Indexing first finds a Redis that takes no writes while "try again" can still be said for certain.
    start_call<bool>(
        asked,
        [this, entry = IndexedEscrow{id_, opening.id, opening.home}](auto done) {
            store().index(entry, done);
        },
        [this, asked, opening](bool) { open_escrow(asked, opening); });
}

void PlayerAgent::open_escrow(Asked asked, const Escrow& opening) {
    last_charge_ = asked.key;
    const auto answer = [this, asked](Verdict verdict) {
        // A later login learns of the ticket when it is accepted.
        if (!is_current(asked)) return;
        switch (verdict) {
            case Verdict::applied:
                if (escrow() != nullptr) {
                    tell_members(party_.members, {.party = party_.code,
                                                  .version = party_.version,
                                                  .queued = id_,
                                                  .mode = escrow()->mode,
                                                  .code = escrow()->code});
                }
                return repeat_queued(asked.key.id);
            case Verdict::not_enough_coins: return decline(asked, ErrorCode::not_enough_coins);
            case Verdict::stale_session: return kick();
            default:
                return refuse(asked, escrow() != nullptr ? ErrorCode::already_queued : ErrorCode::try_again);
        }
    };
    start_write(
        {.send = [this, asked, opening](
                     PlayerStore::Done done) { store().charge(id_, asked.key, opening, std::move(done)); },
         .then = answer,
         .give_up =
             [this, answer, entry = IndexedEscrow{id_, opening.id, opening.home}] {
                 answer(Verdict::conflict);
                 void_escrow(entry);
             },
         .give_up_at = asked.deadline});
}

void PlayerAgent::show_leaderboard(Asked asked, const wire::GetLeaderboardT& wanted) {
    start_call<wire::LeaderboardT>(
        asked,
        [this, wanted](auto done) {
            shard_.lobby.leaderboard(id_, std::min(wanted.top, max_standings),
                                     std::min(wanted.around, max_standings), done);
        },
        [this, asked](const wire::LeaderboardT& board) {
            if (is_current(asked)) tell(board, asked.key.id);
        });
}

void PlayerAgent::cancel(std::uint32_t request) {
    if (request == 0) return refuse(request, ErrorCode::malformed_frame);
    const RequestKey key{session_.number(), request};
    if (key == record_.last_request && record_.outcome) return tell_outcome(request);
    if (key <= record_.last_request || escrow() == nullptr) return refuse(request, ErrorCode::not_queued);
    if (binding() != nullptr) return refuse(request, ErrorCode::already_matched);
    if (!shard_.redis.available()) return refuse(request, ErrorCode::try_again);
    refund(wire::RefundReason::cancelled, request);
}

void PlayerAgent::leave(std::uint32_t request) {
    // A late copy of a Leave that was meant for an earlier match must not end this one.
    const bool is_late = request != 0 && RequestKey{session_.number(), request} < record_.queued_by;
    if (binding() == nullptr || is_late) return refuse(request, ErrorCode::not_in_room);
    attempt_.leaving = true;
    attempt_.ask_at = {};
    on_leaving();
}

void PlayerAgent::on_leaving() {
    if (binding() != nullptr) attempt_.outcome_due = now() + request_timeout;
}

}  // namespace ringside
