#pragma once

#include <optional>
#include <string>

#include "base/time.h"
#include "wire/frame.h"

namespace ringside::client {

/// Shared by a thread's sessions, because it is larger than a session. Each frame is copied out at once.
FrameBuilder& frame_builder();

/// The session's connection: which host it goes to, when to try again, heartbeats, and unwritten output.
class Link {
public:
    enum class State : std::uint8_t {
        offline,
        /// Waits before the next try.
        backing_off,
        connecting,
        /// The connection has accepted bytes.
        open,
        logged_in,
    };

    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] bool has_connection() const { return state_ >= State::connecting; }
    [[nodiscard]] bool is_logged_in() const { return state_ == State::logged_in; }
    [[nodiscard]] bool has_ever_connected() const { return has_ever_connected_; }
    /// True from the loss of a connection until the next login.
    [[nodiscard]] bool is_in_outage() const { return outage_since_.has_value(); }
    [[nodiscard]] std::uint32_t wanted_connection() const { return has_connection() ? connections_ : 0; }
    [[nodiscard]] const std::string& wanted_server(bool over_websocket) const;
    [[nodiscard]] Bytes output() const { return output_; }

    /// The time of the driver's latest call.
    [[nodiscard]] TimePoint now() const { return now_; }
    void set_time(TimePoint now) { now_ = now; }

    void open();
    void write(Bytes frame);
    void on_written(std::size_t count);
    void on_received();

    /// Starts the timeout of a Login or Resume.
    void on_login_sent();
    void on_login_refused();
    void on_logged_in(const wire::LoggedIn& answer);

    /// These two close the connection, choose the next host, and start the pause before the next try.
    /// `player` spreads out the retries of players who lost the same gate at the same moment.
    void on_lost(Duration retry_after, PlayerId player);
    void on_moved(const wire::Moved& moved);
    /// Closes the connection, and does not try again.
    void go_offline();

    /// The end of the pause, a timeout, or the next Ping.
    [[nodiscard]] TimePoint deadline() const;
    /// Ask at the deadline. If the server has not timed out, a Ping is due.
    [[nodiscard]] bool has_timed_out() const;
    void ping();

private:
    /// Both addresses are empty for the server that the app named.
    struct Server {
        std::string address;
        std::string websocket_address;

        bool operator==(const Server&) const = default;
    };

    void close(State next, Duration pause = {});

    State state_ = State::offline;
    bool has_ever_connected_ = false;
    std::uint32_t connections_ = 0;
    int moves_since_login_ = 0;
    Buffer output_;
    /// The server in use is first, and moves to the end when it fails. Empty until a host names other hosts.
    std::vector<Server> servers_;

    Duration heartbeat_{};
    TimePoint now_;
    TimePoint sent_at_;
    TimePoint heard_at_;
    TimePoint opened_at_;
    TimePoint retry_at_;
    /// When the unanswered Ping, Login or Resume was sent.
    std::optional<TimePoint> asked_at_;
    std::optional<TimePoint> outage_since_;
};

}  // namespace ringside::client
