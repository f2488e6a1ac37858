#include <algorithm>

#include "client/session_state.h"

namespace ringside {
namespace {

constexpr Duration connect_timeout = 5s;
constexpr Duration login_timeout = 15s;
constexpr Duration shortest_heartbeat = 10ms;

/// An eighth of the outage so far: a short one costs little more than its length, and a long one few
/// tries. `spread` parts the players who lost the same gate at the same moment.
Duration back_off(Duration outage, std::uint64_t spread) {
    const Duration base = std::clamp<Duration>(outage / 8, 25ms, 4s);
    return base + base * static_cast<int>(spread % 16) / 32;
}

bool is_hopeless(wire::ErrorCode code) {
    using enum wire::ErrorCode;
    return code == malformed_frame || code == unsupported_version || code == out_of_turn ||
           code == bad_credentials || code == update_required || code == banned;
}

}  // namespace

ClientSession::ClientSession(const ClientSettings& settings) : state_(std::make_unique<State>(settings)) {}
ClientSession::ClientSession(ClientSession&&) noexcept = default;
ClientSession& ClientSession::operator=(ClientSession&&) noexcept = default;
ClientSession::~ClientSession() = default;

void ClientSession::connect(Time now) {
    state_->now_ = now;
    if (state_->link_ == State::Link::offline) state_->open_connection();
}

RequestId ClientSession::request(const Request& request, Time now) {
    connect(now);
    return RequestId{state_->submit(request)};
}

bool ClientSession::send(std::uint16_t type, Bytes payload, Time now) {
    connect(now);
    return state_->send(type, payload);
}

std::optional<Event> ClientSession::next_event() { return state_->next_event(); }

bool ClientSession::connected() const { return state_->link_ == State::Link::open; }

bool ClientSession::busy() const { return !state_->pending_.empty() || !state_->output_.empty(); }

std::uint32_t ClientSession::wanted_connection() const {
    return state_->has_connection() ? state_->connections_ : 0;
}

const std::string& ClientSession::wanted_server(bool over_websocket) const {
    static const State::Server named;
    const State::Server& server = state_->servers_.empty() ? named : state_->servers_.front();
    return over_websocket ? server.websocket_address : server.address;
}

Bytes ClientSession::output() const { return state_->output_; }

void ClientSession::written(std::size_t count) {
    Buffer& output = state_->output_;
    count = std::min(count, output.size());
    if (count == 0) return;
    output.erase(output.begin(), output.begin() + static_cast<std::ptrdiff_t>(count));
    state_->link_ = State::Link::open;
    state_->ever_connected_ = true;
}

void ClientSession::receive(Bytes bytes, Time now) {
    if (!state_->has_connection()) return;
    state_->now_ = state_->heard_at_ = now;
    if (state_->logged_in_) state_->asked_at_.reset();
    state_->stream_.feed(bytes);
}

void ClientSession::closed(std::string_view reason, Time now) {
    state_->now_ = now;
    if (state_->has_connection()) state_->lose_connection(reason);
}

ClientSession::Time ClientSession::deadline() const {
    TimePoint earliest = state_->link_deadline();
    if (!state_->logged_in_) return earliest;
    for (const auto& pending : state_->pending_) earliest = std::min(earliest, pending.resend_at);
    return earliest;
}

void ClientSession::advance(Time now) {
    state_->now_ = now;
    if (state_->logged_in_) state_->resend_overdue();
    if (now >= state_->link_deadline()) state_->advance_link();
}

FrameBuilder& ClientSession::State::builder() {
    thread_local FrameBuilder shared;
    return shared;
}

void ClientSession::State::open_connection() {
    link_ = Link::connecting;
    ++connections_;
    tried_at_ = now_;
    write(builder().build(wire::HelloT{.version = protocol_version, .game_version = settings_.game_version}));
    if (has_account()) {
        log_in_again();
    } else {
        transmit_held();
    }
}

void ClientSession::State::log_in_again() {
    returning_request_ = ++last_request_;
    asked_at_ = now_;
    if (account_.resume_token.empty()) {
        write(encode(account_.login, returning_request_));
    } else {
        const wire::ResumeT resume{
            .token = account_.resume_token, .count = ++account_.resumes, .tenure = account_.tenure};
        write(builder().build(resume, returning_request_));
    }
}

void ClientSession::State::close_connection() {
    logged_in_ = seat_.inside = false;
    returning_request_ = 0;
    asked_at_.reset();
    output_.clear();
    stream_.clear();
    batch_ = {};
}

void ClientSession::State::lose_connection(std::string_view reason, Duration retry_after) {
    if (!ever_connected_) return give_up(event::Unreachable{std::string{reason}});
    if (!has_account() && !is_pending<request::Login>())
        return give_up(event::Disconnected{std::string{reason}});

    if (!logged_in_ && !servers_.empty()) std::rotate(servers_.begin(), servers_.begin() + 1, servers_.end());
    if (!outage_since_) {
        outage_since_ = now_;
        events_.emplace_back(event::Disconnected{std::string{reason}, true});
    }
    const Duration pause = back_off(now_ - *outage_since_, raw(account_.player) + connections_);
    reconnect(std::max(retry_after, tried_at_ + pause - now_));
}

void ClientSession::State::reconnect(Duration pause) {
    close_connection();
    // The token of an unanswered Enter may be unspent, and the server may then offer it again.
    if (is_pending<request::Enter>()) seat_.used_token.reset();
    std::erase_if(pending_, [&](const Pending& pending) {
        return pending.is<request::Enter>() || (pending.is<request::Login>() && has_account());
    });
    for (Pending& pending : pending_) {
        pending.held = true;
        pending.resend_at = never;
    }
    link_ = Link::backing_off;
    retry_at_ = now_ + pause;
    if (retry_at_ <= now_) open_connection();
}

void ClientSession::State::note_other_hosts(const wire::LoggedIn& answer) {
    const auto* addresses = answer.other_hosts();
    const auto* websocket_addresses = answer.other_websocket_hosts();
    if (addresses == nullptr || websocket_addresses == nullptr) return;
    servers_.resize(1);
    if (servers_.front() != Server{}) servers_.emplace_back();
    for (flatbuffers::uoffset_t at = 0; at < std::min(addresses->size(), websocket_addresses->size()); ++at)
        servers_.push_back({addresses->Get(at)->str(), websocket_addresses->Get(at)->str()});
}

void ClientSession::State::on_moved(const wire::Moved& moved) {
    const Server next{flatbuffers::GetString(moved.address()),
                      flatbuffers::GetString(moved.websocket_address())};
    if (servers_.empty()) servers_.emplace_back();
    std::erase(servers_, next);
    servers_.insert(servers_.begin(), next);
    // Hosts that are set up wrongly may send it round in a circle.
    reconnect(std::min<Duration>(moves_++ / 2 * 250ms, 4s));
}

void ClientSession::State::give_up(Event last) {
    close_connection();
    link_ = Link::offline;
    outage_since_.reset();
    pending_.clear();
    early_outcome_.reset();
    seat_ = {};
    account_ = {};
    events_.push_back(std::move(last));
}

void ClientSession::State::refuse_server() {
    report("malformed_frame", "the server does not speak Ringside's protocol; check its address and port");
    give_up(event::Disconnected{"malformed_frame"});
}

TimePoint ClientSession::State::link_deadline() const {
    switch (link_) {
        case Link::offline: return never;
        case Link::backing_off: return retry_at_;
        case Link::connecting: return tried_at_ + connect_timeout;
        case Link::open: break;
    }
    if (!logged_in_) return asked_at_ ? *asked_at_ + login_timeout : never;
    // Silence counts from the Ping, so a game that was suspended asks before it gives a connection up.
    return std::min(sent_at_ + heartbeat_, asked_at_ ? *asked_at_ + 2 * heartbeat_ : heard_at_ + heartbeat_);
}

void ClientSession::State::advance_link() {
    if (link_ == Link::backing_off) return open_connection();
    if (!logged_in_ || (asked_at_ && now_ >= *asked_at_ + 2 * heartbeat_)) {
        return lose_connection("the server did not answer in time");
    }
    const bool quiet = now_ - heard_at_ < heartbeat_ / 2;
    if (!quiet && !asked_at_) asked_at_ = now_;
    write(builder().build(wire::PingT{.quiet = quiet}));
}

void ClientSession::State::write(Bytes frame) {
    append(output_, frame);
    sent_at_ = now_;
}

void ClientSession::State::report(std::string_view code, std::string message, std::uint32_t request) {
    events_.emplace_back(event::Error{code, std::move(message), RequestId{request}});
}

std::optional<Event> ClientSession::State::next_event() {
    while (true) {
        if (events_taken_ < events_.size()) return std::move(events_[events_taken_++]);
        events_.clear();
        events_taken_ = 0;
        if (const auto message = next_room_message()) {
            if (message->type < first_reserved_type) return *message;
            on_engine_message({message->type, message->payload});
            continue;
        }

        const std::optional<Bytes> body = stream_.next();
        if (!body) return std::nullopt;
        if (const auto* frame = verifier_.verify<wire::ServerFrame>(*body)) {
            dispatch(*frame);
        } else {
            refuse_server();
        }
    }
}

void ClientSession::State::dispatch(const wire::ServerFrame& frame) {
    const std::uint32_t request = frame.request();
    switch (frame.message_type()) {
        using enum wire::ServerMessage;
        case RoomMessages: return on_room_messages(*frame.message_as_RoomMessages());
        case Error: return on_error(*frame.message_as_Error(), request);
        case LoggedIn: return on_logged_in(*frame.message_as_LoggedIn(), request);
        case Queued: return on_queued(*frame.message_as_Queued(), request);
        case Matched: return on_matched(*frame.message_as_Matched());
        case Entered: return on_entered(*frame.message_as_Entered(), request);
        case Gap: return events_.push_back(event::Gap{});
        case Linked: return answer(request, event::Linked{});
        case Moved: return on_moved(*frame.message_as_Moved());
        case Announcement:
            return events_.push_back(
                event::Announcement{flatbuffers::GetString(frame.message_as_Announcement()->text())});
        case PackedMap: return on_map(*frame.message_as_PackedMap());
        case Answer: return on_answer(*frame.message_as_Answer(), request);
        case Party: return on_party(*frame.message_as_Party(), request);
        case Leaderboard: return on_leaderboard(*frame.message_as_Leaderboard(), request);
        case PartyQueued: {
            const auto& call = *frame.message_as_PartyQueued();
            return events_.push_back(event::PartyQueued{PlayerId{call.player()},
                                                        flatbuffers::GetString(call.mode()),
                                                        flatbuffers::GetString(call.code())});
        }
        case Profile: {
            const auto& profile = *frame.message_as_Profile();
            return answer(request, event::Profile{PlayerId{profile.player()}, profile.coins(),
                                                  profile.rating(), flatbuffers::GetString(profile.name())});
        }
        case Settled: {
            const auto& settled = *frame.message_as_Settled();
            const event::Settled outcome{settled.ticket(), RoomId{settled.room()}, settled.reward(),
                                         settled.coins(), settled.rating()};
            return on_outcome(outcome.ticket, outcome, request);
        }
        case Refunded: {
            const auto& refunded = *frame.message_as_Refunded();
            const event::Refunded outcome{refunded.ticket(),
                                          stable_name(wire::EnumNameRefundReason, refunded.reason()),
                                          refunded.coins()};
            return on_outcome(outcome.ticket, outcome, request);
        }
        case Kicked: {
            const auto reason = stable_name(wire::EnumNameKickReason, frame.message_as_Kicked()->reason());
            events_.emplace_back(event::Kicked{reason});
            return give_up(event::Disconnected{"kicked"});
        }
        default: return;  // A Pong, or a message from a newer server.
    }
}

void ClientSession::State::on_logged_in(const wire::LoggedIn& answer, std::uint32_t request) {
    const bool returning = request != 0 && request == returning_request_;
    const bool new_login = account_.resume_token.empty();
    const Bytes token = bytes_of(answer.resume_token());
    const event::LoggedIn status{PlayerId{answer.player()},
                                 answer.coins(),
                                 answer.rating(),
                                 answer.open_ticket(),
                                 flatbuffers::GetString(answer.name()),
                                 {token.begin(), token.end()}};
    if (returning) {
        // The game does not see a move to another host, unless it took a new login, perhaps to a new account.
        if (outage_since_ || new_login) events_.emplace_back(event::Resumed{status});
    } else {
        const std::optional<Pending> login = take_pending(request);
        if (!login || !login->is<request::Login>()) return;
        account_.login = std::get<request::Login>(login->request);
        events_.emplace_back(status);
    }

    note_other_hosts(answer);
    moves_ = 0;
    account_.tenure = answer.tenure();
    logged_in_ = true;
    returning_request_ = 0;
    asked_at_.reset();
    outage_since_.reset();
    heartbeat_ = std::max<Duration>(Millis{answer.heartbeat_ms()}, shortest_heartbeat);
    if (status.player != account_.player) account_.last_ended_ticket = account_.last_queued_ticket = 0;
    if (status.open_ticket != 0) {
        forget_tickets_from(status.open_ticket);
        // The outcomes of earlier tickets follow, and none of them has overtaken its Queued.
        account_.last_queued_ticket = std::max(account_.last_queued_ticket, status.open_ticket - 1);
    }
    account_.player = status.player;
    if (!token.empty()) account_.resume_token = status.session_token;
    if (new_login) account_.resumes = 0;
    if (!answer.in_party() && !std::exchange(account_.party, {}).code.empty())
        events_.emplace_back(event::Party{});
    if (returning && new_login) abandon_sent_requests();
    if (returning && status.open_ticket != seat_.match.ticket) vacate_seat();
    transmit_held();
}

void ClientSession::State::on_error(const wire::Error& error, std::uint32_t request) {
    const wire::ErrorCode code = error.code();
    event::Error refusal{stable_name(wire::EnumNameErrorCode, code), flatbuffers::GetString(error.message()),
                         RequestId{request}, error.fatal(), Millis{error.retry_after_ms()}};
    const bool returning = request != 0 && request == returning_request_;

    if (code == wire::ErrorCode::bad_resume_token && returning_request_ != 0) {
        account_.resume_token.clear();
        return refusal.fatal ? lose_connection(refusal.code) : log_in_again();
    }
    if (returning && code == wire::ErrorCode::try_again) {
        return lose_connection(refusal.code, refusal.retry_after);
    }
    if (refusal.fatal || returning) return on_fatal_error(code, refusal);
    on_refusal(error, std::move(refusal));
}

void ClientSession::State::on_fatal_error(wire::ErrorCode code, const event::Error& error) {
    events_.emplace_back(error);
    if (is_hopeless(code)) return give_up(event::Disconnected{std::string{error.code}});
    // An oversized request would end the next connection too.
    std::erase_if(pending_, [](const Pending& pending) {
        return declared_frame_bytes(encode(pending.request, pending.id)) > max_client_frame_bytes;
    });
    lose_connection(error.code, error.retry_after);
}

}  // namespace ringside
