#include "match/matchers/open_room_matcher.h"

namespace ringside {

void OpenRoomMatcher::match(const Ticket& ticket, MatchTime now) {
    const Seating seating{ticket.id};
    for (std::size_t free = ticket.size; free < by_free_seats_.size(); ++free) {
        while (!by_free_seats_[free].empty()) {
            Vacancy vacancy = rooms_[raw(by_free_seats_[free].back())].vacancy;
            const bool is_joinable = now < vacancy.opened_at + mode_.join_until;
            vacancy.free_seats = is_joinable ? static_cast<std::uint16_t>(free - ticket.size) : 0;
            on_vacancy(vacancy, now);
            if (is_joinable) return results_.join(vacancy.room, seating);
        }
    }
    const RoomHandle room = results_.open({&seating, 1});
    if (room == RoomHandle::none) return;
    on_vacancy({room, static_cast<std::uint16_t>(mode_.room_size - ticket.size), ticket.rating, now}, now);
}

void OpenRoomMatcher::clear() {
    rooms_.clear();
    by_free_seats_.assign(mode_.room_size + 1, {});
}

void OpenRoomMatcher::on_vacancy(const Vacancy& vacancy, MatchTime /*now*/) {
    if (raw(vacancy.room) >= rooms_.size()) rooms_.resize(raw(vacancy.room) + 1);
    Known& known = rooms_[raw(vacancy.room)];
    if (known.vacancy.free_seats != 0) {
        std::vector<RoomHandle>& list = by_free_seats_[known.vacancy.free_seats];
        list[known.position] = list.back();
        rooms_[raw(list.back())].position = known.position;
        list.pop_back();
    }
    known.vacancy = vacancy;
    known.vacancy.free_seats = std::min(vacancy.free_seats, mode_.room_size);
    if (vacancy.free_seats == 0) return;
    known.position = by_free_seats_[known.vacancy.free_seats].size();
    by_free_seats_[known.vacancy.free_seats].push_back(vacancy.room);
}

}  // namespace ringside
