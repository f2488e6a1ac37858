#pragma once

#include <ringside/client_session.h>

#include <algorithm>
#include <array>

#include "base/time.h"
#include "client/frame_stream.h"
#include "client/input_log.h"
#include "wire/frame.h"

namespace ringside {

/// The working of a ClientSession, in four parts: the connection and its login (session.cpp), requests
/// and their answers (session_requests.cpp), the seat (session_seat.cpp), and its world (session_world.cpp).
///
/// A new request takes a `to_wire`, and a case in `dispatch` for its answer.
class ClientSession::State {
public:
    explicit State(const ClientSettings& settings) : settings_(settings) {}

private:
    friend class ClientSession;

    enum class Link : std::uint8_t { offline, backing_off, connecting, open };

    /// A request that has no answer yet.
    struct Pending {
        std::uint32_t id = 0;
        Request request;
        unsigned sends = 0;
        /// It must go out once the session is logged in or back in its seat.
        bool held = true;
        /// The session made it, not the caller.
        bool automatic = false;
        TimePoint resend_at = never;

        [[nodiscard]] std::uint16_t latest_copy() const { return static_cast<std::uint16_t>(sends - 1); }

        template <class R>
        [[nodiscard]] bool is() const {
            return std::holds_alternative<R>(request);
        }
    };

    struct Account {
        PlayerId player = PlayerId::none;
        /// For when the session is refused.
        request::Login login;
        Buffer resume_token;
        std::uint32_t resumes = 0;
        std::uint32_t tenure = 0;
        std::uint32_t last_queued_ticket = 0;
        /// Outcomes come in order, so one for this ticket or an earlier one is a repeat.
        std::uint32_t last_ended_ticket = 0;
        event::Party party;
    };

    /// Both are empty for the one that the game named.
    struct Server {
        std::string address;
        std::string websocket_address;

        bool operator==(const Server&) const = default;
    };

    struct SeatState {
        event::Matched match;
        /// The room that was entered for this ticket, if any.
        RoomId entered = RoomId::none;
        bool inside = false;
        /// Entry was asked for, so a later Matched needs no new permission.
        bool wanted = false;
        std::optional<EntryToken> used_token;
        client::InputLog inputs;
    };

    /// Shared by a thread's sessions: it outweighs one, and each frame is copied out at once.
    static FrameBuilder& builder();

    template <class Enum>
    static std::string_view stable_name(const char* (*name_of)(Enum), Enum value) {
        const std::string_view name = name_of(value);
        return name.empty() ? "unknown" : name;
    }

    // The connection.
    void open_connection();
    void log_in_again();
    void close_connection();
    void lose_connection(std::string_view reason, Duration retry_after = {});
    void reconnect(Duration pause);
    void note_other_hosts(const wire::LoggedIn& answer);
    void on_moved(const wire::Moved& moved);
    void give_up(Event last);
    void refuse_server();
    [[nodiscard]] bool has_connection() const { return link_ == Link::connecting || link_ == Link::open; }
    [[nodiscard]] bool has_account() const { return account_.player != PlayerId::none; }
    [[nodiscard]] TimePoint link_deadline() const;
    void advance_link();
    void write(Bytes frame);
    void report(std::string_view code, std::string message, std::uint32_t request = 0);
    std::optional<Event> next_event();
    void dispatch(const wire::ServerFrame& frame);
    void on_logged_in(const wire::LoggedIn& answer, std::uint32_t request);
    void on_error(const wire::Error& error, std::uint32_t request);
    void on_fatal_error(wire::ErrorCode code, const event::Error& error);

    // Requests.
    std::uint32_t submit(const Request& request, bool automatic = false);
    static Bytes encode(const Request& request, std::uint32_t id, std::uint16_t copy = 0);
    void transmit(Pending& pending);
    void transmit_held();
    void resend_overdue();
    void abandon_sent_requests();
    template <class R>
    [[nodiscard]] bool is_pending() const {
        return std::ranges::any_of(pending_, &Pending::is<R>);
    }
    std::optional<Pending> take_pending(std::uint32_t id);
    void answer(std::uint32_t request, Event event);
    void on_refusal(const wire::Error& refusal, event::Error error);
    void on_queued(const wire::Queued& queued, std::uint32_t request);
    void on_answer(const wire::Answer& reply, std::uint32_t request);
    void on_party(const wire::Party& party, std::uint32_t request);
    void on_leaderboard(const wire::Leaderboard& board, std::uint32_t request);
    [[nodiscard]] bool is_queue_in_doubt() const;
    void on_outcome(std::uint32_t ticket, Event outcome, std::uint32_t request);
    void report_outcome(std::uint32_t ticket, Event outcome);
    void release_early_outcome();
    void forget_tickets_from(std::uint32_t ticket);

    // The seat.
    bool send(std::uint16_t type, Bytes payload);
    void write_input(const client::InputLog::Input& input);
    void send_waiting_inputs();
    void discard_inputs();
    void vacate_seat();
    void complete(request::Enter& enter);
    [[nodiscard]] bool on_the_way_in() const;
    void on_matched(const wire::Matched& matched);
    void on_entered(const wire::Entered& entered, std::uint32_t request);
    void on_room_messages(const wire::RoomMessages& messages);
    std::optional<event::RoomMessage> next_room_message();

    // The world.
    void join_cluster(const wire::Entered& entered, bool again);
    void on_map(const wire::PackedMap& packed);
    void on_engine_message(Message message);
    void hear_clock(Millis room_time);

    /// Outlives the seat, as its last messages do.
    std::unique_ptr<WorldView> world_;
    std::shared_ptr<const ClientMap> fetched_map_;
    /// When the room's clock was at zero, by the latest estimate.
    TimePoint room_opened_at_;
    TimePoint clock_heard_at_;

    /// The RoomMessages frame being handed out.
    struct Batch {
        std::span<const wire::MessageHeader> headers;
        Bytes data;
        std::uint64_t number = 0;
    } batch_;
    /// Outlives the seat, whose last messages may follow its outcome.
    std::uint64_t next_message_number_ = 0;
    std::vector<Event> events_;
    std::size_t events_taken_ = 0;
    client::FrameStream stream_;
    FrameVerifier verifier_;
    Buffer output_;

    TimePoint now_;
    /// The one in use comes first, and goes last when it fails. Empty until a host has named another.
    std::vector<Server> servers_;
    /// Since it was last logged in.
    int moves_ = 0;
    Link link_ = Link::offline;
    bool logged_in_ = false;
    bool ever_connected_ = false;
    std::uint32_t connections_ = 0;
    Duration heartbeat_{};
    TimePoint sent_at_;
    TimePoint heard_at_;
    /// When the unanswered Ping, Login or Resume went out.
    std::optional<TimePoint> asked_at_;
    TimePoint tried_at_;
    TimePoint retry_at_;
    std::optional<TimePoint> outage_since_;
    /// The Resume or Login that the session sent by itself.
    std::uint32_t returning_request_ = 0;

    std::uint32_t last_request_ = 0;
    std::vector<Pending> pending_;
    /// An outcome that overtook the answer to its Queue, with its ticket.
    std::unique_ptr<std::pair<std::uint32_t, Event>> early_outcome_;

    ClientSettings settings_;
    SeatState seat_;
    Account account_;
};

}  // namespace ringside
