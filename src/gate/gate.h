#pragma once

#include "base/timer_queue.h"
#include "config/config.h"
#include "gate/auth/authenticator.h"
#include "gate/auth/kept_key.h"
#include "gate/connection_table.h"
#include "gate/paused_rooms.h"
#include "net/transport.h"
#include "persist/stores/account_store.h"
#include "service/control.h"
#include "wire/frame.h"

namespace ringside {

/// One agent's session logic: framing, accounts, limits and routing. It never reads a game's payload.
class Gate final : public Service, public TransportListener {
public:
    Gate(Runtime& runtime, const Config& config, RedisLink& redis, Transport& transport,
         SlotCounters& counters, KeptKey* kept_key = nullptr, Offload* hasher = nullptr);

    void on_peer_started(Address peer) override;
    void on_record(Address from, Record record) override;
    void on_turn() override;
    [[nodiscard]] TimePoint next_deadline() const override;
    [[nodiscard]] bool is_ready() const override { return signing_key_.has_value(); }

    using TransportListener::on_connected;
    ConnectionId on_connected(Origin origin) override;
    [[nodiscard]] Bytes refusal() const override { return refusal_; }
    void on_bytes(ConnectionId id, Bytes bytes) override;
    void on_closed(ConnectionId id) override;

    /// How long busy sockets may go unread without a player noticing.
    [[nodiscard]] Duration patience() const;

private:
    using State = Connection::State;

    // gate.cpp: connections, deadlines, and what other processes send.
    Connection* find_open(ConnectionId id);
    void deliver(Bytes record);
    void write(Connection& connection, Bytes frames);
    void refuse(Connection& connection, std::uint32_t request, wire::ErrorCode code,
                std::string_view detail = {});
    void fail(Connection& connection, wire::ErrorCode code, std::string_view detail = {});
    void close(Connection& connection, Bytes final_frame);
    void count_refusal(wire::ErrorCode code) { runtime_.gauges().refusals.at(raw(code)).add(); }
    void withdraw(Connection& connection);
    void check_deadlines();

    // gate_frames.cpp: what clients send.
    std::size_t take_frames(Connection& connection, Bytes stream);
    void take_unread(Connection& connection);
    void retry_blocked();
    void handle_frame(Connection& connection, Bytes body);
    void handle_request(Connection& connection, const wire::ClientFrame& frame, Bytes body);
    void greet(Connection& connection, const wire::ClientFrame& frame);

    // gate_sessions.cpp: logging in.
    void list_as_anonymous(Connection& connection);
    void unlist_as_anonymous(Connection& connection);
    void fetch_signing_key();
    void put_off_login(Connection& connection, std::uint32_t request);
    void reject_login(Connection& connection, std::uint32_t request, wire::ErrorCode code,
                      std::string_view detail = {});
    void log_in(Connection& connection, std::uint32_t request, const wire::Login& login);
    void link(Connection& connection, std::uint32_t request, const wire::Link& link);
    void resume(Connection& connection, std::uint32_t request, const wire::Resume& resume);
    void open_session(Connection& connection, Identity account, std::uint32_t resume_count = 0,
                      std::uint32_t owner_epoch = 0);
    void announce_session(const Connection& connection, std::uint32_t owner_epoch = 0);
    void await_answer(Connection& connection, State state, std::uint32_t request);
    void give_up_answer(Connection& connection, wire::ErrorCode code);
    void on(Address from, const control::SessionAcceptedT& accepted);
    void on(Address from, const control::SessionRefusedT& refused);
    void on(Address from, const control::KickT& kick);
    void on(Address from, const control::RedirectT& redirect);
    Connection* find_session(ConnectionId id, SessionKey session);

    // gate_routes.cpp: the way into a room.
    void enter(Connection& connection, std::uint32_t request, const wire::Enter& enter);
    void forward_input(Connection& connection, const wire::Input& input);
    void leave(Connection& connection);
    void block(Connection& connection);
    void wait_for_room(Connection& connection);
    void set_route(Connection& connection, RoomRoute route);
    void on(Address from, const control::RouteOpenedT& opened);
    void on(Address from, const control::EnterRefusedT& refused);
    void on(Address from, const control::RouteClosedT& closed);
    void on(Address from, const control::PauseInputsT& pause);

    [[nodiscard]] TimePoint heartbeat_deadline() const {
        return runtime_.now() + 3 * config_.timeouts.heartbeat;
    }

    Runtime& runtime_;
    const Config& config_;
    AccountStore accounts_;
    Authenticator authenticator_;
    Transport& transport_;
    ConnectionTable connections_;
    OriginTable origins_{config_.limits};
    /// Those that have yet to ask for a login, oldest first.
    std::list<ConnectionId> anonymous_;
    ControlSender control_{runtime_};
    FrameVerifier verifier_;
    FrameBuilder frames_;
    Buffer refusal_;

    Rate input_rate_;
    Rate input_byte_rate_;
    Rate request_rate_;
    PausedRooms paused_rooms_;
    /// What players who were cut off for a flood had spent, so that logging in again buys no new burst.
    struct Spent {
        Allowance inputs;
        Allowance input_bytes;
        TimePoint repaid_at;
    };
    std::map<PlayerId, Spent> flooders_;

    KeptKey* kept_key_;
    std::optional<SigningKey> signing_key_;
    /// Redis has given the key to this process. Until then it may be a kept one.
    bool is_key_confirmed_ = false;
    TimePoint started_at_ = runtime_.now();
    TimePoint fetch_key_at_;
    Every deadline_check_{250ms};
    std::vector<ConnectionId> blocked_;
    std::vector<ConnectionId> retrying_;
    /// Routes to rooms that send at once.
    std::size_t impatient_routes_ = 0;
};

}  // namespace ringside
