#pragma once

#include <ringside/client_session.h>

#include "sim/account_book.h"
#include "sim/host.h"

namespace ringside::sim {

/// The codes that players pass around, newest last. Old ones have often ended.
struct Gossip {
    struct Room {
        std::string mode;
        std::string code;
    };

    std::vector<std::string> parties;
    std::vector<Room> rooms;
};

/// A person with a phone: the real client library, driven by chance.
class Player {
public:
    Player(World& world, const Scenario& scenario, Hosts& hosts, const Referee& referee, Gossip& gossip,
           unsigned number);
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;
    ~Player() = default;

    /// Logs in, and makes choices until the world heals.
    void open_app();
    void close_app();
    /// Queues once, and enters when matched.
    void play(const std::string& mode);

    /// Logged in, with no ticket and no unanswered request.
    [[nodiscard]] bool is_idle() const {
        return is_ready_ && is_online_ && book_.is_square() && !book_.has_call() && !session_->busy();
    }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] PlayerId id() const { return id_; }
    [[nodiscard]] const AccountBook& book() const { return book_; }
    [[nodiscard]] const event::Party& party() const { return party_; }

private:
    // player.cpp: the session, its connection and its events.
    RequestId ask(const Request& request);
    void restart_soon();
    void drive();
    void sync_connection();
    void hang_up();
    void lose_signal();
    [[nodiscard]] bool has_cause_to_drop(std::string_view reason) const;
    void on(const event::LoggedIn& status);
    void on(const event::Resumed& status);
    void on(const event::Profile& profile);
    void on(const event::Queued& queued);
    void on(const event::Matched& matched);
    void on(const event::Entered& entered);
    void on(const event::RoomMessage& message) { book_.on(message); }
    void on(const event::Gap& gap);
    void on(const event::Answer& answer);
    void on(const event::Settled& settled);
    void on(const event::Refunded& refunded);
    void on(const event::Party& party);
    void on(const event::PartyQueued& call);
    void on(const event::Error& error);
    void on(const event::Disconnected& disconnected);
    void on(const event::Unreachable& /*unreachable*/) { restart_soon(); }
    void on(const event::Kicked& kicked);
    void on(const auto& /*event*/) {}

    // player_choices.cpp
    void think();
    void choose();
    void choose_in_room();
    void choose_in_queue();
    void choose_party();
    void choose_drop();
    void queue_at_random();
    void queue(const request::Queue& wanted);
    RequestId call(Coins amount);
    void score();
    bool send_input(Move move, Bytes payload = {});
    /// Unless the app is closed first.
    void soon(Millis within, std::function<void()> act);
    Dice& dice() { return world_.dice(); }

    World& world_;
    const Scenario& scenario_;
    Hosts& hosts_;
    Gossip& gossip_;
    std::string name_;
    AccountBook book_;
    PlayerId id_ = PlayerId::none;

    /// Empty while the app is closed.
    std::optional<ClientSession> session_;
    unsigned launches_ = 0;
    TimePoint wake_at_ = never;
    GateNetwork* gate_ = nullptr;
    GateNetwork::SocketPtr socket_;
    std::uint32_t connection_ = 0;
    TimePoint signal_at_;
    /// The connections that began with a Login.
    unsigned logins_sent_ = 0;
    bool has_token_ = false;

    /// The request that starting up waits for: Login, a Call if the last is in doubt, then Profile.
    RequestId starting_ = RequestId::none;
    bool is_ready_ = false;
    bool is_online_ = false;
    bool is_inside_ = false;
    /// Sent a Queue before the outcome of the last; see `choose_drop`.
    bool is_hasty_ = false;
    std::string queued_mode_;
    event::Party party_;
};

}  // namespace ringside::sim
