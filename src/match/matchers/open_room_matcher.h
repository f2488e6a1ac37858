#pragma once

#include <ringside/limits.h>
#include <tsl/robin_map.h>

#include <array>

#include "match/matchers/bands.h"
#include "match/matchers/index_list.h"

namespace ringside {

/// Seats each ticket at once: in the fullest room that it fits in the nearest band, or else in a new one.
class OpenRoomMatcher final : public Matcher {
public:
    enum class Rank { counts, ignored };

    /// However long a ticket has waited, it opens a room rather than look further than this many bands.
    static constexpr BandNumber max_reach = 64;

    OpenRoomMatcher(const Mode& mode, MatchResults& results, Rank rank)
        : mode_(mode), results_(results), rank_(rank) {}

    [[nodiscard]] std::string_view type() const override {
        return rank_ == Rank::counts ? "free" : "survival";
    }
    void match(const Ticket& ticket, MatchTime now) override;
    void cancel(TicketId /*ticket*/) override {}
    void clear() override;
    void on_vacancy(const Vacancy& vacancy, MatchTime now) override;

private:
    struct Room {
        IndexLinks links;
        MatchTime opened_at{};
        std::int32_t band = 0;
        /// 0: the room is on no shelf.
        std::uint16_t free_seats = 0;
    };

    /// A bit for each number of free seats that some room of a band has.
    using SeatCounts = std::array<std::uint64_t, max_room_size / 64 + 1>;

    [[nodiscard]] BandNumber band_for(std::int32_t rating) const;
    /// `no_index` if there is none. Forgets the rooms that it finds past their cut-off.
    std::uint32_t fullest_in(BandNumber band, unsigned seats, MatchTime now);
    void set_free_seats(std::uint32_t index, unsigned free_seats);
    void shelve(std::uint32_t index);
    void unshelve(std::uint32_t index);

    const Mode& mode_;
    MatchResults& results_;
    Rank rank_;
    std::vector<Room> rooms_;
    /// A shelf holds the rooms of one band that have the same number of free seats. None is empty.
    tsl::robin_map<std::int64_t, IndexList, MixingHash> shelves_;
    tsl::robin_map<BandNumber, SeatCounts, MixingHash> seat_counts_;
};

}  // namespace ringside
