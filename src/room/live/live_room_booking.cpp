// Who gets a seat: reservations, their grant, and the bots that take what is left.

#include "base/log.h"
#include "room/live/live_room.h"

namespace ringside {
namespace {

// Logic needs one write to Redis in this time. If it fails, the ticket is matched again.
constexpr Millis reservation_timeout = 10s;
// Above every player's id, and still exact in JSON.
constexpr std::uint64_t first_bot_id = std::uint64_t{1} << 52;

}  // namespace

std::size_t LiveRoom::open_seats() const {
    return std::ranges::count(state_.seats, Stage::free, &SeatState::stage) + state_.bots.size();
}

Seat LiveRoom::take_open_seat() {
    if (const auto seat = find_seat([](const SeatState& held) { return held.stage == Stage::free; }))
        return *seat;
    const Seat seat = *state_.bots.begin();
    leave(seat, LeaveReason::replaced);
    return seat;
}

void LiveRoom::on(const control::ReserveT& reserve) {
    const auto is_new = [&](const control::Reservation& wanted) { return !seat_of(wanted.claim()); };
    const bool is_welcome =
        !state_.closed && (!reserve.mode.empty() || state_.mode.takes_latecomers(state_.now));
    const bool fits = std::cmp_less_equal(std::ranges::count_if(reserve.seats, is_new), open_seats());
    guard([&] {
        if (!is_welcome || !fits) return;
        for (const control::Reservation& wanted : reserve.seats) {
            const std::optional<Seat> known = seat_of(wanted.claim());
            if (known && state_.seats[*known].stage != Stage::reserved) continue;
            state_.seats[known ? *known : take_open_seat()] = {
                .stage = Stage::reserved,
                .claim = wanted.claim(),
                .player = {wanted.claim().player(), wanted.rating(), wanted.team()},
                .serial = reserve.serial,
                .deadline = deadline_after(reservation_timeout)};
        }
    });
    close_if_deserted();
    report_status(reserve.serial, is_welcome && fits && !state_.closed);
}

void LiveRoom::on(const control::ReleaseT& release) {
    apply([&] { break_up(release.serial); });
}

void LiveRoom::on(const control::SeatRequestT& request) {
    const Address logic = context_.runtime.logic_of(request.claim.player());
    if (const auto ended = std::ranges::find(state_.endings, request.claim, &SeatEnding::claim);
        ended != state_.endings.end()) {
        if (!context_.withholds_results) context_.control.send(logic, describe(*ended));
        return;
    }
    const std::optional<Seat> seat = seat_of(request.claim);
    if (!seat) {
        return context_.control.send(
            logic, control::SeatDeniedT{.claim = request.claim, .room = request.room, .room_exists = true});
    }

    SeatState& held = state_.seats[*seat];
    const bool is_inside = held.stage == Stage::playing && held.connection == request.connection;
    if (!is_inside) offer_token(held, request);
    if (held.stage >= Stage::granted) return report_seat(*seat, is_inside ? tick_length : 0ms);
    held.stage = Stage::bound;
    held.player.rating = request.rating;
    held.player.name = request.name;
    apply([&] {
        if (take_saved_data(held, request)) return grant_together(held.serial);
        end_seat(*seat,
                 {.ending = control::Ending::refunded, .reason = wire::RefundReason::saved_data_unreadable});
    });
}

bool LiveRoom::take_saved_data(SeatState& held, const control::SeatRequestT& request) try {
    GameGuard::note_hook("migrate", held.player.id);
    const shape::Hash shape =
        request.saved_shape.empty() ? shape::Hash::none : context_.shapes.add(request.saved_shape).hash();
    held.player.saved_bytes = shapes_.read_saved_data(request.saved_version, shape, request.saved);
    return true;
} catch (const std::exception& error) {
    log::error({held.player.id, id()}, "the saved data of {} cannot be read: {}", state_.mode.game,
               error.what());
    if (request.saved_version < shapes_.own().saved_version)
        context_.runtime.gauges().add(Gauge::hooks_failed);
    return false;
}

void LiveRoom::offer_token(SeatState& held, const control::SeatRequestT& request) {
    const bool has_token = held.token_connection == request.connection && held.token_expires > state_.now;
    if (request.connection == ConnectionId::none || has_token) return;
    held.token = request.token;
    held.token_connection = request.connection;
    held.token_expires = state_.now + tick_length + state_.enter_timeout;
}

/// A team match or a party sits down whole, or not at all.
void LiveRoom::grant_together(std::uint64_t serial) {
    if (find_seat(
            [&](const SeatState& held) { return held.stage == Stage::reserved && held.serial == serial; }))
        return;
    for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
        SeatState& held = state_.seats[seat];
        if (held.stage != Stage::bound || held.serial != serial) continue;
        held.stage = Stage::granted;
        held.deadline = deadline_after(state_.enter_timeout);
        if (held.token_connection != ConnectionId::none) held.token_expires = held.deadline;
        report_seat(seat);
    }
    if (!game_) start_game();
}

void LiveRoom::break_up(std::uint64_t serial) {
    for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
        const SeatState& held = state_.seats[seat];
        if (held.is_booked() && held.serial == serial) end_seat(seat, {.ending = control::Ending::rematch});
    }
}

void LiveRoom::plan_fill(Millis after) {
    if (state_.mode.bot_fill > 0ms) state_.fill_at = std::min(state_.fill_at, state_.now + after);
}

void LiveRoom::fill_with_bots() {
    state_.fill_at = Millis::max();
    const std::int32_t rating = mean_rating();
    const auto shortfall = [&](unsigned team) {
        return state_.mode.team_size(team) - std::ranges::count_if(state_.seats, [&](const SeatState& held) {
                   return held.stage != Stage::free && held.player.team == team;
               });
    };
    for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
        if (state_.seats[seat].stage != Stage::free) continue;
        std::uint8_t team = 0;
        while (team + 1 < state_.mode.teams && shortfall(team) <= 0) ++team;
        state_.seats[seat] = {.stage = Stage::bot,
                              .player = {PlayerId{first_bot_id + state_.bots_made++}, rating, team, true}};
        join_cluster(seat);
        state_.bots.insert(seat);
        join(seat);
    }
}

}  // namespace ringside
