#pragma once

#include <variant>

#include "base/error.h"
#include "logic/shard.h"

namespace ringside {

inline auto rank_of(SessionKey key) { return std::pair{key.number(), key.resume()}; }

/// Everything that logic does for one player.
///
/// The record in Redis is the truth. News and requests are noted as they come; `advance` then takes the
/// next step, with one call to Redis in flight at most, which is how seat, cancel and result never cross.
class PlayerAgent {
public:
    /// The player may have changes from a match of this game that are yet to be applied.
    struct KeptChanges {
        std::string game;
    };

    /// What another process, or the sweep of the index, says about the player's escrow.
    using News =
        std::variant<control::SeatResultT, control::SeatDeniedT, control::SeatStatusT, control::AssignedT,
                     control::TicketStalledT, control::TicketRefusedT, IndexedEscrow, KeptChanges>;

    /// What the player adds to the shard's gauges.
    struct Tally {
        int online = 0;
        int tickets = 0;
        int open_escrows = 0;
        /// Found by a sweep, and not yet dealt with.
        int swept = 0;
    };

    PlayerAgent(Shard& shard, PlayerId id) : shard_(shard), id_(id), offline_since_(shard.runtime.now()) {}

    void on_session_opened(const control::SessionOpenedT& opened);
    void on_session_closed(ConnectionId connection);
    void on_request(ConnectionId connection, const wire::ClientFrame& frame, std::size_t bytes);
    void on_news(const News& news);
    void on_leaving();
    void on_changed(wire::KickReason reason) { changed_ = operator_reason_ = reason; }
    /// Another host says that this one holds the player.
    void on_reminder();
    /// Another host may have changed the record.
    void on_doubt() { changed_ = changed_.value_or(wire::KickReason::logged_in_elsewhere); }
    void on_party_news(const control::PartyNewsT& news);
    void on_party_news_lost();
    void on_peer_started(Address peer);

    /// Does all that can be done now. Returns when to call it again.
    TimePoint advance();

    [[nodiscard]] PlayerId id() const { return id_; }
    /// Nothing is left to remember.
    [[nodiscard]] bool is_finished() const;
    [[nodiscard]] Tally tally() const;
    [[nodiscard]] bool holds(EscrowId wanted) const { return escrow() != nullptr && escrow()->id == wanted; }
    /// The room process that the escrow is bound to.
    [[nodiscard]] std::optional<Address> room_server() const;

private:
    struct Request {
        std::uint32_t id = 0;
        TimePoint deadline;
        /// The size of its frame.
        std::size_t bytes = 0;
        wire::ClientMessageUnion message;
    };

    /// A call to Redis that is sent again until it is answered.
    struct RedisCall {
        /// Takes what to do about the reply, or nothing when the outcome is unknown.
        using Answered = std::function<void(std::function<void()> effect)>;

        std::function<void(Answered)> send;
        /// Runs in place of sending again, once `give_up_at` has passed.
        std::function<void()> give_up;
        TimePoint give_up_at = never;
        /// `never` while it is in flight.
        TimePoint send_at;
        bool has_failed = false;
    };

    /// A RedisCall that is a step on the player's record.
    struct Write {
        std::function<void(PlayerStore::Done)> send;
        std::function<void(Verdict)> then;
        std::function<void()> give_up;
        TimePoint give_up_at = never;
        /// Runs in place of `then` when another host has become the holder.
        std::function<void()> fenced_off;
    };

    /// A request that is being answered. A later login has other ids, and gets no answer to it.
    struct Asked {
        RequestKey key;
        TimePoint deadline;
    };

    /// Of a request that came more than once, or was refused for good.
    struct Copies {
        std::uint32_t request = 0;
        std::uint16_t latest = 0;
        std::optional<wire::ErrorCode> refusal;
    };

    /// What is known of the current attempt beyond the record. All of it can be learnt again.
    struct Attempt {
        /// When to ask the matcher or the room again.
        TimePoint ask_at;
        TimePoint renew_at;
        /// Requests wait until then for the outcome of a Leave.
        TimePoint outcome_due;
        bool with_matcher = false;
        bool stalled = false;
        /// This process bound it, and has heard of no seat since: a denial cannot mean a lost match.
        bool newly_bound = false;
        bool seated = false;
        bool leaving = false;
        /// The connection that is in the room: the player's current room.
        ConnectionId entered = ConnectionId::none;
        wire::Token told_token;
    };

    /// A copy of what Redis has for one game.
    struct GameCopy {
        std::string game;
        /// In the lobby's own version and shape. Empty if it cannot be brought there.
        std::optional<shape::SavedData> saved;
        std::vector<MatchChanges> kept;
    };

    /// What a match does to a game's data. With no game, it does nothing.
    struct DataChange {
        GameCopy copy;
        GameData stored;
        bool has_failed = false;
    };

    // player_agent.cpp: the order of steps, and writing.
    bool take_step();
    /// `send` takes the callback for an optional Reply, and `then` the Reply.
    template <class Reply, class Send, class Then>
    void start_call(Send send, Then then, std::function<void()> give_up, TimePoint give_up_at) {
        const auto send_once = [send, then](const RedisCall::Answered& answered) {
            send([then, answered](std::optional<Reply> reply) {
                if (!reply) return answered(nullptr);
                answered([&] { then(std::move(*reply)); });
            });
        };
        ensure(!call_);
        call_ = std::make_unique<RedisCall>(RedisCall{send_once, std::move(give_up), give_up_at});
    }
    /// For a request, which is told to try again if Redis does not answer in time.
    template <class Reply, class Send, class Then>
    void start_call(Asked asked, Send send, Then then) {
        start_call<Reply>(
            send, then, [this, asked] { refuse(asked, wire::ErrorCode::try_again); }, asked.deadline);
    }
    void start_write(Write write);
    void on_step(Step step, const std::function<void(Verdict)>& then,
                 const std::function<void()>& fenced_off);
    void set_aside(std::string_view damage);
    /// Redis has lost writes that this agent knew of, and `restored` is the record that it has now.
    void on_data_lost(const PlayerRecord& restored);
    /// For when the record has changed without this agent, and is now `next`.
    void drop_copies(const PlayerRecord& next);
    void send_call();
    void adopt(PlayerRecord record);
    void load();
    void wake_by(TimePoint at) { wake_at_ = std::min(wake_at_, at); }
    bool has_come(TimePoint at);

    // player_session.cpp
    void accept_session();
    void tell_gate_of_session();
    void refuse_session(wire::ErrorCode code);
    void kick(wire::KickReason reason = wire::KickReason::logged_in_elsewhere);
    void reload();
    /// For a write that is harmless to repeat. Redis may yet run it, so the record is read again.
    void give_up_in_doubt(Asked asked, wire::KickReason if_revoked);
    void log_out(Asked asked);
    void set_name(Asked asked, const std::string& name);
    Copies& copies_of(std::uint32_t request);
    /// True, with the refusal sent again, if this process has refused the request for good.
    bool repeat_refusal(std::uint32_t request);
    [[nodiscard]] bool has_no_effect(std::uint32_t request) const;
    void tell_profile(std::uint32_t request);
    void refuse(std::uint32_t request, wire::ErrorCode code, std::string_view detail = {});
    void refuse(Asked asked, wire::ErrorCode code, std::string_view detail = {}) {
        if (is_current(asked)) refuse(asked.key.id, code, detail);
    }
    /// Refuses a Queue or Call that might succeed another time. Redis hears first, so that a copy which is
    /// still on its way cannot take effect after a restart.
    void decline(Asked asked, wire::ErrorCode code, std::string_view detail = {});
    /// True, with the request refused, if a process before this one may have declined it.
    bool repeat_decline(Asked asked);
    [[nodiscard]] bool is_current(Asked asked) const {
        return asked.key.session != 0 && asked.key.session == session_.number();
    }
    /// Says again all that a client hears unasked. It repeats its own requests.
    void retell();
    template <class Native>
    void tell(const Native& message, std::uint32_t request = 0) {
        if (!is_online() || retell_at_ != never) return;
        if (!shard_.fan_out.deliver_to(connection_, shard_.frames.build(message, request)))
            wake_by(retell_at_ = now() + retell_pause);
    }

    // player_world.cpp
    /// These two are as `take_step`.
    bool take_for_connection();
    bool tend_foreign();
    /// True if the player had to be received or sent away.
    bool tend_whereabouts();
    void take(std::optional<std::uint32_t> lapsed_tenure = {});
    void leave_to(const ClusterHost& owner);
    void redirect(const ClusterHost& host);
    void note_holder(const PlayerRecord& next);
    void list_other_hosts(control::SessionAcceptedT& accepted) const;
    /// Where the player would go if this host drains.
    [[nodiscard]] const ClusterHost* refuge() const;
    [[nodiscard]] bool is_outranked() const;
    /// False if the client may have been served by another host since the record was read.
    [[nodiscard]] bool knows_all_the_client_does() const;
    [[nodiscard]] PlayerStore store() const {
        return PlayerStore{shard_.redis,
                           {record_.revision, shard_.world ? std::optional{record_.owner} : std::nullopt}};
    }

    // player_requests.cpp
    void expire_requests();
    bool handle_next_request();
    void queue(Asked asked, const wire::QueueT& wanted);
    [[nodiscard]] const Mode* admit(Asked asked, const std::string& mode_name);
    void charge(Asked asked, const Mode& mode, const std::string& code);
    void open_escrow(Asked asked, const Escrow& opening);
    void show_leaderboard(Asked asked, const wire::GetLeaderboardT& wanted);
    void cancel(std::uint32_t request);
    void leave(std::uint32_t request);

    // player_outcomes.cpp
    void repeat_queued(std::uint32_t request);
    void tell_ending(const EndedTicket& ticket, std::uint32_t request = 0);
    /// Empty while the latest ticket is open.
    [[nodiscard]] std::optional<EndedTicket> latest_ending() const;
    void tell_outcome(std::uint32_t request = 0);
    void tell_unseen_outcomes();
    void note_outcome_seen(std::uint32_t ticket);

    // player_data.cpp
    [[nodiscard]] GameCopy* data_of(std::string_view game);
    /// False when the game has no lobby, or its data is here. Otherwise `then` follows the read.
    bool must_load_data(const std::string& game, Asked asked, std::function<void()> then = {});
    GameCopy read_data(const GameData& stored);
    void call_lobby(Asked asked, const wire::CallT& call);
    void take_up_again(Asked asked, const wire::CallT& call);
    void run_lobby(Asked asked, const wire::CallT& call, const shape::SavedData& saved);
    void answer_call(const LastCall& call);
    [[nodiscard]] DataChange apply_changes(const control::SeatResultT& result);
    /// Null unless a game has kept changes that this build has yet to try.
    [[nodiscard]] GameCopy* find_changes_to_retry();
    [[nodiscard]] bool is_untried(const MatchChanges& changes) const;
    void retry_changes(GameCopy copy);
    void on(const KeptChanges& listed);
    void add_saved_data(control::SeatRequestT& request);
    /// False while the copy for the escrow's room is not at hand.
    bool has_data_for_match();

    // player_party.cpp
    void enter_party(Asked asked, LobbyStore::PartyStep step, const std::optional<std::string>& code);
    void remove_from_party(Asked asked, PlayerId target);
    void call_party(Asked asked, LobbyStore::PartyStep step, PlayerId target = PlayerId::none);
    void adopt_party(Party party, std::uint32_t request);
    void tend_party();
    /// For a roster that a former holder may have added the player to, since parties have no fence.
    void confirm_party();
    void leave_roster(const std::string& code);
    void tell_party(std::uint32_t request = 0);
    void tell_members(const std::vector<PlayerId>& members, control::PartyNewsT news);
    [[nodiscard]] bool is_party_step_done(Asked asked) const {
        return asked.key.id != 0 && asked.key <= last_party_step_;
    }
    [[nodiscard]] bool is_in_party() const { return !party_.members.empty(); }
    [[nodiscard]] bool is_party_known() const { return !party_is_stale_ || record_.party.empty(); }

    // player_ticket.cpp
    void on(const control::SeatResultT& result);
    void on(const control::SeatDeniedT& denied);
    void on(const control::SeatStatusT& status);
    void on(const control::AssignedT& assigned);
    void on(const control::TicketStalledT& stalled);
    void on(const control::TicketRefusedT& refused);
    void on(const IndexedEscrow& indexed);
    void tend_escrow();
    void tend_ticket();
    void tend_seat();
    void withdraw_ticket();
    void revoke_seat();
    /// Refunds the other seats of the room. A restore has given this player the fee back, so the game would
    /// pay out coins that nobody has paid in.
    void call_match_off();
    void unbind(std::function<void()> then = {});
    void refund(wire::RefundReason reason, std::uint32_t request = 0);
    void end_escrow(const Outcome& outcome, std::uint32_t request, std::function<void()> then,
                    DataChange change);
    void void_escrow(const IndexedEscrow& entry);
    void turn_down(const control::AssignedT& assigned);
    [[nodiscard]] bool is_bound_to(const Claim& other, const RoomKey& room) const;

    [[nodiscard]] const Escrow* escrow() const {
        return loaded_ && !is_foreign_ && record_.escrow ? &*record_.escrow : nullptr;
    }
    [[nodiscard]] const Binding* binding() const {
        return escrow() != nullptr && escrow()->binding ? &*escrow()->binding : nullptr;
    }
    /// All zero when no escrow is open.
    [[nodiscard]] Claim claim() const {
        return escrow() != nullptr ? Claim{id_, escrow()->id, escrow()->attempt} : Claim{};
    }
    [[nodiscard]] bool is_online() const { return connection_ != ConnectionId::none && accepted_; }
    [[nodiscard]] TimePoint now() const { return shard_.runtime.now(); }

    /// How far `due` is pushed on at a time.
    static constexpr Millis escrow_lease = 10min;
    static constexpr Millis retell_pause = 100ms;

    Shard& shard_;
    PlayerId id_;
    bool loaded_ = false;
    /// Another host holds the player, so the record is only looked at.
    bool is_foreign_ = false;
    /// That host must be reminded, or replaced if it is gone.
    bool must_find_holder_ = false;
    /// Redis has yet to hear of the connection.
    bool must_take_ = false;
    /// The tenure that the client last heard of, or 0.
    std::uint32_t clients_tenure_ = 0;
    PlayerRecord record_;
    std::unique_ptr<RedisCall> call_;
    TimePoint wake_at_ = never;

    /// The highest that was announced, kept after its connection closes.
    SessionKey session_;
    ConnectionId connection_ = ConnectionId::none;
    /// The account that the connection has logged in to. It must be the one in the record.
    std::uint64_t nonce_ = 0;
    bool accepted_ = false;
    /// The connection was logged in before this process started, and may be playing.
    bool established_ = false;
    /// Set when the client may have missed a message. Until then it is told nothing, to keep the order.
    TimePoint retell_at_ = never;
    /// Set while the record must be read again, to the reason for a kick if that shows one is due.
    std::optional<wire::KickReason> changed_;
    /// The latest, for this connection. An erasure can overtake the reload that would have told it.
    std::optional<wire::KickReason> operator_reason_;
    TimePoint offline_since_;
    TimePoint connected_at_;
    std::vector<Request> requests_;
    /// The latest on this connection. A copy that was sent before its refusal came must not succeed after
    /// all.
    std::vector<Copies> copies_;
    RefusedRequest refused_before_load_;
    /// The request that was last taken up, and the latest for a game's lobby.
    std::uint32_t handling_ = 0;
    std::uint32_t latest_call_ = 0;
    /// The latest Queue that was sent to Redis, answered or not.
    RequestKey last_charge_;

    std::vector<News> news_;
    bool swept_ = false;
    TimePoint queued_at_;
    /// Counted from the ticket's first token, however many rooms close before it is used.
    TimePoint enter_by_ = never;
    /// The client has confirmed the outcomes up to this ticket, though Redis may not know it yet.
    std::uint32_t seen_through_ = 0;
    Attempt attempt_;

    /// For the games that have been needed.
    std::vector<GameCopy> data_;
    LastCall last_call_;

    /// A copy of the party in Redis, which is read again while it is stale.
    Party party_;
    bool party_is_stale_ = true;
    bool owes_party_ = false;
    /// News has come before the record.
    bool has_party_news_ = false;
    TimePoint tend_party_at_;
    /// A late copy of this request, or of an earlier one, must not undo what has happened since.
    RequestKey last_party_step_;
};

}  // namespace ringside
