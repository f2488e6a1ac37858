// Takes a connection from anonymous to logged in.

#include "gate/auth/resume_token.h"
#include "gate/gate.h"

namespace ringside {
namespace {

using wire::ErrorCode;

constexpr Duration answer_timeout = 5s;
// If Redis loses the signing key, the first gate to notice makes a new one, and the others must follow.
constexpr Duration key_check = 1s;
constexpr Duration key_retry = 50ms;
// Clients that waited in the listener's backlog should not be turned away by a link that is still coming up.
constexpr Duration wait_for_redis = 250ms;
// Enough for a storm of logins to queue behind a busy shard, and too little to matter behind a stalled one.
constexpr std::size_t max_login_backlog = std::size_t{1} << 20;
constexpr std::string_view too_many_logins = "too many logins from this address; wait a moment";

}  // namespace

void Gate::list_as_anonymous(Connection& connection) {
    if (!connection.anonymous_place)
        connection.anonymous_place = anonymous_.insert(anonymous_.end(), connection.id);
}

void Gate::unlist_as_anonymous(Connection& connection) {
    if (const auto place = std::exchange(connection.anonymous_place, std::nullopt)) anonymous_.erase(*place);
}

void Gate::fetch_signing_key() {
    fetch_key_at_ = runtime_.now() + key_check;
    if (is_key_confirmed_ && !accounts_.available()) return;
    fetch_key_at_ = never;
    // Never the kept key, since an operator deletes the stored one to end every token.
    const std::array candidate{runtime_.random(), runtime_.random(), runtime_.random(), runtime_.random()};
    accounts_.signing_key(std::bit_cast<SigningKey>(candidate), [this](const std::optional<SigningKey>& key) {
        fetch_key_at_ = runtime_.now() + (key || is_key_confirmed_ ? key_check : key_retry);
        if (!key) return;
        signing_key_ = key;
        is_key_confirmed_ = true;
        if (kept_key_ != nullptr) kept_key_->store(*key);
    });
}

void Gate::put_off_login(Connection& connection, std::uint32_t request) {
    if (runtime_.now() < started_at_ + wait_for_redis) return block(connection);
    refuse(connection, request, ErrorCode::try_again);
}

void Gate::reject_login(Connection& connection, std::uint32_t request, ErrorCode code,
                        std::string_view detail) {
    refuse(connection, request, code, detail);
    if (++connection.failed_logins >= config_.limits.login_attempts)
        fail(connection, ErrorCode::rate_limited, "too many failed logins");
}

void Gate::log_in(Connection& connection, std::uint32_t request, const wire::Login& login) {
    // Those who resume were in already, and may hold seats.
    if (runtime_.is_overloaded()) return fail(connection, ErrorCode::server_full);
    if (!signing_key_ || !is_key_confirmed_ || !accounts_.available())
        return put_off_login(connection, request);
    if (!origins_.take_login(connection.origin, runtime_.now(),
                             !flatbuffers::GetStringView(login.password()).empty()))
        return refuse(connection, request, ErrorCode::rate_limited, too_many_logins);

    connection.showed_credential = login.token() == nullptr;
    const auto refusal = authenticator_.log_in(
        login, *signing_key_, [this, id = connection.id](const AccountStore::Result<Identity>& account) {
            Connection* waiting = find_open(id);
            if (waiting == nullptr) return;
            if (account) {
                open_session(*waiting, *account);
            } else if (account.error() == ErrorCode::try_again) {
                return give_up_answer(*waiting, account.error());
            } else {
                waiting->state = State::anonymous;
                list_as_anonymous(*waiting);
                reject_login(*waiting, waiting->request, account.error());
            }
            take_unread(*waiting);
        });
    if (refusal) return reject_login(connection, request, refusal->code, refusal->detail);
    await_answer(connection, State::authenticating, request);
    // Redis has its own deadline, and an answer after a give-up could be taken for that of the next login.
    connection.answer_by = never;
}

void Gate::link(Connection& connection, std::uint32_t request, const wire::Link& link) {
    if (request == 0) return fail(connection, ErrorCode::malformed_frame, "a Link needs a request id");
    if (connection.linking == request) return;
    if (connection.linking != 0 || !accounts_.available())
        return refuse(connection, request, ErrorCode::try_again);
    // Otherwise a leaked token would buy access that no log-out ends.
    if (!connection.showed_credential) {
        return refuse(connection, request, ErrorCode::bad_credentials,
                      "to link, first log in again with a device id, password or JWT");
    }
    if (!origins_.take_login(connection.origin, runtime_.now(),
                             !flatbuffers::GetStringView(link.password()).empty()))
        return refuse(connection, request, ErrorCode::rate_limited, too_many_logins);
    const auto refusal = authenticator_.link(
        connection.player, link, [this, id = connection.id](const AccountStore::Result<void>& linked) {
            Connection* waiting = find_open(id);
            if (waiting == nullptr) return;
            const std::uint32_t asked = std::exchange(waiting->linking, 0);
            linked ? write(*waiting, frames_.build(wire::LinkedT{}, asked))
                   : refuse(*waiting, asked, linked.error());
        });
    if (refusal) return refuse(connection, request, refusal->code, refusal->detail);
    connection.linking = request;
}

void Gate::resume(Connection& connection, std::uint32_t request, const wire::Resume& resume) {
    if (!signing_key_) return put_off_login(connection, request);
    const auto account = check_resume_token(*signing_key_, bytes_of(resume.token()), runtime_.wall_time());
    if (!account) return reject_login(connection, request, ErrorCode::bad_resume_token);
    connection.request = request;
    connection.showed_credential = false;
    open_session(connection, *account, resume.count(), resume.tenure());
}

void Gate::open_session(Connection& connection, Identity account, std::uint32_t resume_count,
                        std::uint32_t owner_epoch) {
    if (runtime_.backlog(runtime_.logic_of(account.player)) > max_login_backlog) {
        connection.state = State::anonymous;
        list_as_anonymous(connection);
        return refuse(connection, connection.request, ErrorCode::try_again);
    }
    if (const auto spent = flooders_.find(account.player); spent != flooders_.end()) {
        connection.inputs = spent->second.inputs;
        connection.input_bytes = spent->second.input_bytes;
    }
    connection.player = account.player;
    connection.session = {account.session, resume_count};
    connection.nonce = account.nonce;
    await_answer(connection, State::opening, connection.request);
    announce_session(connection, owner_epoch);
}

void Gate::announce_session(const Connection& connection, std::uint32_t owner_epoch) {
    control_.send(runtime_.logic_of(connection.player),
                  control::SessionOpenedT{.player = connection.player,
                                          .session = connection.session,
                                          .connection = connection.id,
                                          .established = connection.is_logged_in(),
                                          .owner_epoch = owner_epoch,
                                          .nonce = connection.nonce});
}

void Gate::await_answer(Connection& connection, State state, std::uint32_t request) {
    unlist_as_anonymous(connection);
    connection.state = state;
    connection.request = request;
    connection.answer_by = runtime_.now() + answer_timeout;
}

void Gate::give_up_answer(Connection& connection, ErrorCode code) {
    const bool was_entering = connection.state == State::entering;
    if (!was_entering) withdraw(connection);
    connection.state = was_entering ? State::logged_in : State::anonymous;
    if (!was_entering) list_as_anonymous(connection);
    refuse(connection, connection.request, code);
    take_unread(connection);
}

void Gate::on(Address /*from*/, const control::SessionAcceptedT& accepted) {
    Connection* connection = find_open(accepted.connection);
    if (connection == nullptr || connection->state != State::opening || !signing_key_ ||
        connection->player != accepted.player) {
        return;
    }
    connection->state = State::logged_in;
    connection->deadline = heartbeat_deadline();
    runtime_.gauges().add(Gauge::logins);
    const Identity account{connection->player, connection->session.number(), connection->nonce};
    const wire::LoggedInT answer{
        .player = raw(account.player),
        .coins = accepted.coins,
        .rating = accepted.rating,
        .resume_token =
            sign_resume_token(*signing_key_, account, runtime_.wall_time() + config_.timeouts.session),
        .heartbeat_ms = static_cast<std::uint32_t>(config_.timeouts.heartbeat.count()),
        .open_ticket = accepted.open_ticket,
        .in_party = accepted.in_party,
        .name = accepted.name,
        .other_hosts = accepted.other_hosts,
        .other_websocket_hosts = accepted.other_websocket_hosts,
        .tenure = accepted.owner_epoch};
    write(*connection, frames_.build(answer, connection->request));
    take_unread(*connection);
}

Connection* Gate::find_session(ConnectionId id, SessionKey session) {
    Connection* connection = find_open(id);
    return connection != nullptr && connection->has_session() && connection->session == session ? connection
                                                                                                : nullptr;
}

void Gate::on(Address /*from*/, const control::SessionRefusedT& refused) {
    Connection* connection = find_session(refused.connection, refused.session);
    if (connection == nullptr) return;
    if (connection->state == State::opening) return give_up_answer(*connection, refused.code);
    fail(*connection, refused.code);
}

void Gate::on(Address /*from*/, const control::KickT& kick) {
    if (Connection* connection = find_session(kick.connection, kick.session))
        close(*connection, frames_.build(wire::KickedT{.reason = kick.reason}));
}

void Gate::on(Address /*from*/, const control::RedirectT& redirect) {
    if (Connection* connection = find_session(redirect.connection, redirect.session))
        close(*connection, frames_.build(wire::MovedT{.address = redirect.address,
                                                      .websocket_address = redirect.websocket_address}));
}

}  // namespace ringside
