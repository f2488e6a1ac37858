#pragma once

#include <ringside/server.h>

#include <memory>

#include "room/room_output.h"

namespace ringside {

/// One room and its game. Its state follows from its events alone, in their order.
class LiveRoom final : private Room {
public:
    LiveRoom(RoomContext& context, std::uint32_t handle, RoomState state, const GameType& type);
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
    void on_input(const InputHeader& header, Bytes payload);
    void tick();
    void drop_gate(unsigned gate);
    /// Tells a player whose messages were dropped, and has the game send a snapshot.
    void resync(Seat seat);
    /// Refunds everyone who is not settled.
    void abort(wire::RefundReason reason);

    // These change nothing in the room.
    void report_status(std::uint64_t serial = 0, bool accepted = false);
    void repeat_endings();

    [[nodiscard]] const RoomState& state() const { return state_; }
    RoomOutput& output() { return output_; }

private:
    using Stage = SeatState::Stage;

    // live_room_game.cpp: what the game sees.
    [[nodiscard]] RoomId id() const override { return state_.key.id(); }
    [[nodiscard]] const Mode& mode() const override { return state_.mode; }
    [[nodiscard]] Millis now() const override { return state_.now; }
    std::uint32_t random(std::uint32_t bound) override;
    [[nodiscard]] SeatSet players() const override { return state_.joined; }
    [[nodiscard]] const Player& player(Seat seat) const override;
    void send(const SeatSet& seats, Message message) override;
    void reject(Seat seat, std::string_view why) override;
    void settle(Seat seat, Result result) override;
    void finish() override { state_.finishing = true; }
    void require_player(Seat seat) const;

    // live_room.cpp: the life of the room.
    /// Runs one event. A game that throws ends its room.
    template <class Event>
    void apply(Event event) {
        try {
            event();
            if (state_.finishing && !state_.closed) finish_game();
        } catch (...) {
            abort_for_exception();
        }
        if (seats_changed_) after_seats_changed();
    }
    void start_game();
    void abort_for_exception();
    void after_seats_changed();
    void finish_game();
    void expire_seats();

    // live_room_seats.cpp: the life of a seat.
    [[nodiscard]] std::optional<Seat> seat_of(const Claim& claim) const;
    [[nodiscard]] std::optional<Seat> seat_of(ConnectionId connection) const;
    [[nodiscard]] std::size_t free_seats() const;
    void set_stage(Seat seat, Stage stage, Millis lasts);
    void connect(Seat seat, const control::EnterRoomT& enter);
    void welcome(Seat seat);
    void disconnect(Seat seat);
    void drop(Seat seat);
    void leave(Seat seat, LeaveReason reason);
    void end_seat(Seat seat, SeatEnding ending);
    void free_seat(Seat seat);
    void report_seat(Seat seat, Duration patience = {});
    [[nodiscard]] control::SeatResultT describe(const SeatEnding& ending) const;
    template <class Native>
    void tell(Seat seat, const Native& message, std::uint32_t request = 0) {
        context_.fan_out.deliver_to(state_.seats[seat].connection, context_.frames.build(message, request));
    }

    RoomContext& context_;
    std::uint32_t handle_;
    RoomState state_;
    RoomOutput output_{context_, state_};
    const GameType& type_;
    /// Made when the first seat is granted, so that a game that fails to start has someone to refund.
    std::unique_ptr<Game> game_;
    bool seats_changed_ = false;
};

}  // namespace ringside
