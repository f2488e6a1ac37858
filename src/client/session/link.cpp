#include "client/session/link.h"

#include <algorithm>

namespace ringside::client {
namespace {

constexpr Duration connect_timeout = 5s;
constexpr Duration login_timeout = 15s;
constexpr Duration shortest_heartbeat = 10ms;

/// The pause is an eighth of the outage so far. So a short outage ends soon after the server is back, and a
/// long outage causes few tries. `spread` adds up to half as much again.
Duration back_off(Duration outage, std::uint64_t spread) {
    const Duration base = std::clamp<Duration>(outage / 8, 25ms, 4s);
    return base + base * static_cast<int>(spread % 16) / 32;
}

}  // namespace

FrameBuilder& frame_builder() {
    thread_local FrameBuilder shared;
    return shared;
}

const std::string& Link::wanted_server(bool over_websocket) const {
    static const Server named;
    const Server& server = servers_.empty() ? named : servers_.front();
    return over_websocket ? server.websocket_address : server.address;
}

void Link::open() {
    state_ = State::connecting;
    ++connections_;
    opened_at_ = now_;
}

void Link::write(Bytes frame) {
    append(output_, frame);
    sent_at_ = now_;
}

void Link::on_written(std::size_t count) {
    count = std::min(count, output_.size());
    if (count == 0) return;
    output_.erase(output_.begin(), output_.begin() + static_cast<std::ptrdiff_t>(count));
    if (state_ == State::connecting) state_ = State::open;
    has_ever_connected_ = true;
}

void Link::on_received() {
    heard_at_ = now_;
    if (is_logged_in()) asked_at_.reset();
}

void Link::on_login_sent() {
    if (!is_logged_in()) asked_at_ = now_;
}

void Link::on_login_refused() {
    if (is_logged_in()) return;
    asked_at_.reset();
    outage_since_.reset();
}

void Link::on_logged_in(const wire::LoggedIn& answer) {
    state_ = State::logged_in;
    moves_since_login_ = 0;
    asked_at_.reset();
    outage_since_.reset();
    heartbeat_ = std::max<Duration>(Millis{answer.heartbeat_ms()}, shortest_heartbeat);

    const auto* addresses = answer.other_hosts();
    const auto* websocket_addresses = answer.other_websocket_hosts();
    if (addresses == nullptr || websocket_addresses == nullptr) return;
    servers_.resize(1);
    if (servers_.front() != Server{}) servers_.emplace_back();
    for (flatbuffers::uoffset_t at = 0; at < std::min(addresses->size(), websocket_addresses->size()); ++at)
        servers_.push_back({addresses->Get(at)->str(), websocket_addresses->Get(at)->str()});
}

void Link::on_lost(Duration retry_after, PlayerId player) {
    if (!is_logged_in() && !servers_.empty())
        std::rotate(servers_.begin(), servers_.begin() + 1, servers_.end());
    if (!outage_since_) outage_since_ = now_;
    const Duration pause = back_off(now_ - *outage_since_, raw(player) + connections_);
    close(State::backing_off, std::max(retry_after, opened_at_ + pause - now_));
}

void Link::on_moved(const wire::Moved& moved) {
    const Server next{flatbuffers::GetString(moved.address()),
                      flatbuffers::GetString(moved.websocket_address())};
    if (servers_.empty()) servers_.emplace_back();
    std::erase(servers_, next);
    servers_.insert(servers_.begin(), next);
    // The pause grows, because wrongly configured hosts may send the client round in a circle.
    close(State::backing_off, std::min<Duration>(moves_since_login_ / 2 * 250ms, 4s));
    ++moves_since_login_;
}

void Link::go_offline() {
    close(State::offline);
    outage_since_.reset();
}

void Link::close(State next, Duration pause) {
    state_ = next;
    retry_at_ = now_ + pause;
    asked_at_.reset();
    output_.clear();
}

TimePoint Link::deadline() const {
    switch (state_) {
        case State::offline: return never;
        case State::backing_off: return retry_at_;
        case State::connecting: return opened_at_ + connect_timeout;
        case State::open: return asked_at_ ? *asked_at_ + login_timeout : never;
        case State::logged_in: break;
    }
    // The timeout counts from the Ping. So an app that was suspended pings before it drops the connection.
    return std::min(sent_at_ + heartbeat_, asked_at_ ? *asked_at_ + 2 * heartbeat_ : heard_at_ + heartbeat_);
}

bool Link::has_timed_out() const {
    return !is_logged_in() || (asked_at_ && now_ >= *asked_at_ + 2 * heartbeat_);
}

void Link::ping() {
    const bool quiet = now_ - heard_at_ < heartbeat_ / 2;
    if (!quiet && !asked_at_) asked_at_ = now_;
    write(frame_builder().build(wire::PingT{.quiet = quiet}));
}

}  // namespace ringside::client
