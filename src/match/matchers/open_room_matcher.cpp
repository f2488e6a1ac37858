#include "match/matchers/open_room_matcher.h"

#include <bit>

namespace ringside {
namespace {

std::int64_t shelf_key(BandNumber band, unsigned free_seats) {
    return band * static_cast<std::int64_t>(max_room_size + 1) + free_seats;
}

std::uint64_t bit_of(unsigned position) { return std::uint64_t{1} << (position % 64); }

/// 0 if there is none.
unsigned first_set_from(std::span<const std::uint64_t> words, unsigned from) {
    std::uint64_t wanted = ~(bit_of(from) - 1);
    for (unsigned word = from / 64; word < words.size(); ++word, wanted = UINT64_MAX) {
        if (const std::uint64_t bits = words[word] & wanted) return word * 64 + std::countr_zero(bits);
    }
    return 0;
}

}  // namespace

void OpenRoomMatcher::match(const Ticket& ticket, MatchTime now) {
    const BandNumber band = band_for(ticket.rating);
    const BandNumber reach =
        rank_ == Rank::counts ? std::min(1 + bands_gained(mode_, now - ticket.since), max_reach) : 0;

    std::uint32_t found = fullest_in(band, ticket.size, now);
    for (BandNumber distance = 1; found == no_index && distance <= reach; ++distance) {
        const std::uint32_t below = fullest_in(band - distance, ticket.size, now);
        const std::uint32_t above = fullest_in(band + distance, ticket.size, now);
        const bool prefers_above =
            below == no_index || (above != no_index && rooms_[above].free_seats < rooms_[below].free_seats);
        found = prefers_above ? above : below;
    }

    const Seating seating{ticket.id};
    if (found != no_index) {
        set_free_seats(found, rooms_[found].free_seats - ticket.size);
        results_.join(RoomHandle{found}, seating);
    } else if (const RoomHandle room = results_.open({&seating, 1}); room != RoomHandle::none) {
        on_vacancy({room, static_cast<std::uint16_t>(mode_.room_size - ticket.size), ticket.rating, now},
                   now);
    }
}

void OpenRoomMatcher::clear() {
    rooms_.clear();
    shelves_.clear();
    seat_counts_.clear();
}

void OpenRoomMatcher::on_vacancy(const Vacancy& vacancy, MatchTime now) {
    const std::uint32_t index = raw(vacancy.room);
    if (index < rooms_.size()) set_free_seats(index, 0);
    if (vacancy.free_seats == 0 || !mode_.takes_latecomers(now - vacancy.opened_at)) return;
    if (index >= rooms_.size()) rooms_.resize(std::size_t{index} + 1);
    rooms_[index].opened_at = vacancy.opened_at;
    rooms_[index].band = static_cast<std::int32_t>(band_for(vacancy.rating));
    set_free_seats(index, std::min<unsigned>(vacancy.free_seats, max_room_size));
}

BandNumber OpenRoomMatcher::band_for(std::int32_t rating) const {
    return rank_ == Rank::counts ? band_of(mode_, rating) : 0;
}

std::uint32_t OpenRoomMatcher::fullest_in(BandNumber band, unsigned seats, MatchTime now) {
    for (;;) {
        const auto counts = seat_counts_.find(band);
        const unsigned free_seats = counts == seat_counts_.end() ? 0 : first_set_from(counts->second, seats);
        if (free_seats == 0) return no_index;
        const std::uint32_t index = shelves_.at(shelf_key(band, free_seats)).last;
        if (mode_.takes_latecomers(now - rooms_[index].opened_at)) return index;
        set_free_seats(index, 0);
    }
}

void OpenRoomMatcher::set_free_seats(std::uint32_t index, unsigned free_seats) {
    if (rooms_[index].free_seats != 0) unshelve(index);
    rooms_[index].free_seats = static_cast<std::uint16_t>(free_seats);
    if (free_seats != 0) shelve(index);
}

void OpenRoomMatcher::shelve(std::uint32_t index) {
    const Room& room = rooms_[index];
    IndexList& shelf = shelves_[shelf_key(room.band, room.free_seats)];
    if (shelf.empty()) seat_counts_[room.band][room.free_seats / 64] |= bit_of(room.free_seats);
    shelf.insert_after(rooms_, shelf.last, index);
}

void OpenRoomMatcher::unshelve(std::uint32_t index) {
    const Room& room = rooms_[index];
    const std::int64_t key = shelf_key(room.band, room.free_seats);
    IndexList& shelf = shelves_.at(key);
    shelf.erase(rooms_, index);
    if (!shelf.empty()) return;
    // Erasing by iterator would search a sparse table for the next entry.
    shelves_.erase(key);
    SeatCounts& counts = seat_counts_.at(room.band);
    counts[room.free_seats / 64] &= ~bit_of(room.free_seats);
    if (first_set_from(counts, 1) == 0) seat_counts_.erase(room.band);
}

}  // namespace ringside
