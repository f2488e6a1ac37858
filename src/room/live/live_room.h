#pragma once

#include <ringside/server.h>

#include <algorithm>
#include <memory>

#include "base/running_code.h"
#include "process/game_guard.h"
#include "room/live/room_output.h"

namespace ringside {

/// One room and its game. Its state follows from its events alone, in their order.
class LiveRoom final : private Room, private SightSink {
public:
    LiveRoom(RoomContext& context, std::uint32_t handle, RoomState state, const GameType& type);
    /// A room that `save` wrote. Throws if its game cannot load. `routes`, from `save_routes`, only saves
    /// time.
    LiveRoom(RoomContext& context, std::uint32_t handle, SavedRoom saved, const GameType& type,
             Bytes routes = {});
    LiveRoom(const LiveRoom&) = delete;
    LiveRoom& operator=(const LiveRoom&) = delete;
    ~LiveRoom() = default;

    // Events.
    void on(const control::ReserveT& reserve);
    void on(const control::ReleaseT& release);
    void on(const control::SeatRequestT& request);
    void on(const control::SeatRevokeT& revoke);
    void on(const control::SeatAbandonT& abandon);
    void on(const control::ResultStoredT& stored);
    void on(const control::EnterRoomT& enter);
    void on(const control::LeaveRoomT& leave);
    void on(const control::DroppedT& dropped);
    void on_input(Seat seat, std::uint32_t number, Message input);
    /// Nobody could enter or return during a stall, so its ticks do not count against them.
    void tick(bool is_after_stall = false);
    /// Starts some of the walks and moves that earlier events had no budget for.
    void run_searches();
    void drop_gate(unsigned gate);
    /// Tells a player whose messages were dropped, and has the game send a snapshot.
    void resync(Seat seat);
    /// Refunds everyone who is not settled.
    void abort(wire::RefundReason reason);

    /// Turns the results that are not in `trusted` into refunds.
    void disown_endings(std::span<const SeatEnding> trusted);

    // These change nothing in the room.
    /// Appends the bytes of a SavedRoom.
    void save(Buffer& out) const;
    void save_routes(Buffer& out) const;
    [[nodiscard]] bool has_searches_due() const {
        return world_ && !state_.closed && world_->has_searches_due();
    }
    void report_status(std::uint64_t serial = 0, bool accepted = false);
    void repeat_endings();
    /// After a recovery, tells logic and the gates of every seat. `with_entry` also repeats Entered.
    void announce_seats(bool with_entry);

    [[nodiscard]] GameGuard::Subject subject() const {
        return {.game = state_.mode.game, .room = state_.key.id(), .room_time = state_.now};
    }
    [[nodiscard]] const RoomState& state() const { return state_; }
    /// Null before the first seat is granted, and after the last has ended.
    [[nodiscard]] Game* game() const { return game_.get(); }
    [[nodiscard]] Room& as_room() { return *this; }
    RoomOutput& output() { return output_; }

private:
    using Stage = SeatState::Stage;

    /// Calls a hook of the game. Its time counts against the game, apart from what the engine does for it.
    template <class Hook, class... Arguments>
    auto call(const char* name, Hook hook, const Arguments&... arguments) {
        GameGuard::note_hook(name, player_among(arguments...));
        const RunningCode running{CodeOwner::game};
        return (*game_.*hook)(as_room(), arguments...);
    }

    static PlayerId player_among() { return PlayerId::none; }
    static PlayerId player_among(const Player& player) { return player.id; }
    [[nodiscard]] PlayerId player_among(Seat seat, const auto&... /*others*/) const {
        return state_.seats[seat].player.id;
    }

    // live_room_game.cpp: what the game sees.
    [[nodiscard]] RoomId id() const override { return state_.key.id(); }
    [[nodiscard]] const Mode& mode() const override { return state_.mode; }
    [[nodiscard]] bool is_private() const override { return !state_.code.empty(); }
    [[nodiscard]] Millis now() const override { return state_.now; }
    std::uint32_t random(std::uint32_t bound) override;
    [[nodiscard]] SeatSet players() const override { return state_.joined; }
    [[nodiscard]] SeatSet bots() const override { return state_.bots; }
    [[nodiscard]] SeatSet team(unsigned team) const override;
    [[nodiscard]] const Player& player(Seat seat) const override;
    void send(const SeatSet& seats, Message message) override;
    void reject(Seat seat, std::string_view why) override;
    void settle(Seat seat, Result result) override;
    void finish() override { state_.finishing = true; }
    void hash_output(std::uint64_t head, Bytes bytes);
    void require_player(Seat seat) const;

    // live_room_world.cpp
    World& world() override;
    void show(const SeatSet& audience, Message message) override;
    void on_engine_input(Seat seat, Message input);
    void join_cluster(Seat seat);
    void tick_world();
    void start_move(Seat seat);
    void send_map(Seat seat);
    template <class Hook>
    void unless_refused(Seat seat, Hook hook) {
        try {
            hook();
        } catch (const BadInput& refusal) {
            reject(seat, refusal.what());
        }
    }

    // live_room.cpp: the life of the room.
    /// A game that throws ends its room.
    template <class Event>
    void guard(Event event) {
        if (world_) world_->begin_event(context_.search_budget);
        try {
            event();
            if (state_.finishing && !state_.closed) finish_game();
        } catch (...) {
            abort_for_exception();
        }
    }
    /// Runs one event, and tells match what it changed.
    template <class Event>
    void apply(Event event) {
        guard(event);
        if (seats_changed_) after_seats_changed();
    }
    void close_if_deserted();
    [[nodiscard]] std::int32_t mean_rating() const;
    void start_game();
    void abort_for_exception();
    void after_seats_changed();
    void finish_game();
    void expire_seats();

    // live_room_booking.cpp: a seat before its player enters, and bots.
    [[nodiscard]] std::size_t open_seats() const;
    Seat take_open_seat();
    /// False if the seat's copy of the saved data cannot be read.
    bool take_saved_data(SeatState& held, const control::SeatRequestT& request);
    void offer_token(SeatState& held, const control::SeatRequestT& request);
    void grant_together(std::uint64_t serial);
    void break_up(std::uint64_t serial);
    void fill_with_bots();
    void plan_fill(Millis after);

    // live_room_seats.cpp: a seat from entry to its end.
    template <class Predicate>
    [[nodiscard]] std::optional<Seat> find_seat(Predicate predicate) const {
        const auto found = std::ranges::find_if(state_.seats, predicate);
        if (found == state_.seats.end()) return std::nullopt;
        return static_cast<Seat>(found - state_.seats.begin());
    }
    [[nodiscard]] std::optional<Seat> seat_of(const Claim& claim) const;
    [[nodiscard]] std::optional<Seat> seat_of(ConnectionId connection) const;
    Millis deadline_after(Millis wait);
    void join(Seat seat);
    void connect(Seat seat, const control::EnterRoomT& enter);
    void open_route(Seat seat);
    void welcome(Seat seat);
    void disconnect(Seat seat);
    void drop(Seat seat);
    void leave(Seat seat, LeaveReason reason);
    void end_seat(Seat seat, SeatEnding ending);
    void free_seat(Seat seat);
    void report_seat(Seat seat, Duration patience = {});
    [[nodiscard]] control::SeatResultT describe(const SeatEnding& ending) const;
    template <class Native>
    bool tell(Seat seat, const Native& message, std::uint32_t request = 0) {
        return context_.fan_out.deliver_to(state_.seats[seat].connection,
                                           context_.frames.build(message, request));
    }

    RoomContext& context_;
    std::uint32_t handle_;
    RoomState state_;
    RoomOutput output_{context_, state_};
    /// Their Entered was dropped, and must precede the snapshot that ends their gap.
    SeatSet unwelcomed_;
    const GameType& type_;
    const GameShapes& shapes_ = context_.shapes_of(type_);
    /// See SavedRoom::game_aside.
    std::vector<shape::Shaped> game_aside_;
    /// Made when the first seat is granted, so that a game that fails to start has someone to refund.
    std::unique_ptr<Game> game_;
    std::optional<RoomWorld> world_;
    /// Those who have been sent the map since they entered.
    SeatSet given_map_;
    bool seats_changed_ = false;
};

}  // namespace ringside
