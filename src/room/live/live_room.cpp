#include "room/live/live_room.h"

#include "base/log.h"
#include "room/live/room_event.h"

namespace ringside {
namespace {

constexpr std::size_t max_game_bytes = std::size_t{4} << 20;

}  // namespace

LiveRoom::LiveRoom(RoomContext& context, std::uint32_t handle, RoomState state, const GameType& type)
    : context_(context), handle_(handle), state_(std::move(state)), type_(type) {
    state_.seats.resize(state_.mode.room_size);
    if (const std::optional<Map> map = context_.maps.find(state_.map)) {
        world_.emplace(state_.world, *map, state_.mode, context_.pathfinder, static_cast<SightSink&>(*this));
    }
}

LiveRoom::LiveRoom(RoomContext& context, std::uint32_t handle, SavedRoom saved, const GameType& type,
                   Bytes routes)
    : LiveRoom(context, handle, std::move(context.shapes_of(type).bring_up_to_date(saved).state), type) {
    game_aside_ = std::move(saved.game_aside);
    if (world_) world_->restore(std::move(saved.queued_walks), routes);
    if (!saved.game) return;
    GameGuard::note_hook("load");
    const RunningCode running{CodeOwner::game};
    game_ = type_.create();
    game_->load(*saved.game);
}

void LiveRoom::save(Buffer& out) const {
    std::optional<Buffer> game;
    if (game_) {
        GameGuard::note_hook("save");
        const RunningCode running{CodeOwner::game};
        game_->save(game.emplace());
    }
    if (game && game->size() > max_game_bytes) throw std::length_error{"a game may save 4 MiB at most"};
    const WalkQueue queued_walks = world_ ? world_->queued_walks() : WalkQueue{};
    std::vector<shape::Shaped> aside = game_aside_;
    if (game) shapes_.prune(aside, *game);
    // These are the fields of SavedRoom, without a copy of the room.
    append_bytes(std::tie(shapes_.own(), state_, game, aside, queued_walks), out);
}

void LiveRoom::save_routes(Buffer& out) const {
    if (world_) world_->save_routes(out);
}

void LiveRoom::start_game() {
    {
        const RunningCode running{CodeOwner::game};
        game_ = type_.create();
    }
    call("on_start", &Game::on_start);
    plan_fill(state_.mode.rules.starts_full ? 0ms : state_.mode.bot_fill);
    if (state_.fill_at <= state_.now) fill_with_bots();
}

void LiveRoom::on_input(Seat seat, std::uint32_t number, Message input) {
    if (input.type == raw(wire::EngineInput::want_map)) return send_map(seat);
    if (number <= state_.seats[seat].last_input) return;
    state_.seats[seat].last_input = number;
    apply([&] {
        unless_refused(seat, [&] {
            if (input.type >= first_reserved_type) return on_engine_input(seat, input);
            call("on_input", &Game::on_input, seat, input);
        });
    });
}

void LiveRoom::tick(bool is_after_stall) {
    state_.now += tick_length;
    for (SeatState& held : is_after_stall ? std::span{state_.seats} : std::span<SeatState>{}) {
        if (held.deadline != Millis::max()) held.deadline += tick_length;
        if (held.token_expires != 0ms) held.token_expires += tick_length;
    }
    if (state_.closed) return;
    apply([&] {
        tick_world();
        if (game_) call("on_tick", &Game::on_tick);
        if (state_.next_deadline <= state_.now) expire_seats();
        if (game_ && state_.fill_at <= state_.now) fill_with_bots();
        const Mode& mode = state_.mode;
        if (!mode.rules.endless && state_.now >= mode.duration) finish();
        if (mode.takes_latecomers(state_.now) != mode.takes_latecomers(state_.now - tick_length))
            seats_changed_ = true;
    });
}

void LiveRoom::expire_seats() {
    state_.next_deadline = Millis::max();
    for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
        const SeatState& held = state_.seats[seat];
        if (const Millis next = std::min(held.deadline, held.survives_at); next > state_.now) {
            state_.next_deadline = std::min(state_.next_deadline, next);
        } else if (state_.joined.contains(seat)) {
            leave(seat, held.survives_at <= state_.now ? LeaveReason::finished : LeaveReason::timed_out);
        } else if (held.is_booked()) {
            break_up(held.serial);
        } else {
            end_seat(seat, {.ending = control::Ending::refunded, .reason = wire::RefundReason::not_entered});
        }
    }
}

void LiveRoom::finish_game() {
    if (game_) call("on_finish", &Game::on_finish);
    for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
        if (state_.joined.contains(seat)) {
            leave(seat, LeaveReason::finished);
        } else if (is_private() && state_.played) {
            end_seat(seat, {.ending = control::Ending::refunded, .reason = wire::RefundReason::room_full});
        } else {
            end_seat(seat, {.ending = state_.seats[seat].others_entered ? control::Ending::missed
                                                                        : control::Ending::rematch});
        }
    }
    seats_changed_ = true;
}

void LiveRoom::abort(wire::RefundReason reason) {
    for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
        end_seat(seat, {.ending = control::Ending::refunded, .reason = reason});
    }
    after_seats_changed();
}

void LiveRoom::disown_endings(std::span<const SeatEnding> trusted) {
    for (SeatEnding& ending : state_.endings) {
        if (std::ranges::count(trusted, ending.claim, &SeatEnding::claim) == 0)
            ending = {ending.claim, control::Ending::refunded};
    }
}

void LiveRoom::abort_for_exception() {
    std::string what = "an unknown exception";
    try {
        throw;
    } catch (const std::exception& exception) {
        what = exception.what();
    } catch (...) {  // NOLINT(bugprone-empty-catch): it has no text to add.
    }
    context_.runtime.gauges().add(Gauge::rooms_failed);
    const GameGuard* guard = GameGuard::current;
    const GameGuard::Subject failed = guard != nullptr ? guard->subject() : subject();
    log::error({failed.player, id()}, "the room is aborted, since {} of the game {} threw: {}", failed.hook,
               failed.game, what);
    state_.failed = true;
    abort(wire::RefundReason::room_aborted);
}

void LiveRoom::close_if_deserted() {
    if (std::ranges::any_of(state_.seats, &SeatState::is_human)) return;
    state_.closed = true;
    const RunningCode running{CodeOwner::game};
    if (game_ && context_.on_game_over) context_.on_game_over(*game_);
    game_.reset();
}

void LiveRoom::after_seats_changed() {
    close_if_deserted();
    report_status();
}

std::int32_t LiveRoom::mean_rating() const {
    std::int64_t sum = 0;
    for (const SeatState& seat : state_.seats) sum += seat.is_human() ? seat.player.rating : 0;
    return static_cast<std::int32_t>(
        sum / std::max<std::int64_t>(std::ranges::count_if(state_.seats, &SeatState::is_human), 1));
}

void LiveRoom::report_status(std::uint64_t serial, bool accepted) {
    seats_changed_ = false;
    // A private room stays on offer at its old fee, so that a friend who paid the new one is told why not.
    const bool is_open =
        state_.mode.takes_latecomers(state_.now) && (is_private() || context_.has_same_fee(state_.mode));
    control::RoomStatusT status{.room = state_.key,
                                .mode = state_.mode.name,
                                .code = state_.code,
                                .closed = state_.closed,
                                .played = state_.played,
                                .free_seats = static_cast<std::uint16_t>(is_open ? open_seats() : 0),
                                .rating = mean_rating(),
                                .age_ms = static_cast<std::uint64_t>(state_.now.count()),
                                .serial = serial,
                                .accepted = accepted};
    for (const SeatState& seat : state_.seats) {
        if (seat.is_human()) status.players.push_back(raw(seat.player.id));
    }
    // Nobody waits for a mere change: the matcher reads it before the next ticket.
    context_.control.send(Address::match(), status, serial != 0 ? 0ms : tick_length);
}

void LiveRoom::repeat_endings() {
    for (const SeatEnding& ending : state_.endings) {
        context_.control.try_send(context_.runtime.logic_of(ending.claim.player()), describe(ending));
    }
}

}  // namespace ringside
