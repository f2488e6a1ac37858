#pragma once

#include <tsl/robin_map.h>

#include "match/matchers/bands.h"
#include "match/matchers/index_list.h"
#include "match/matchers/team_balance.h"

namespace ringside {

/// Keeps tickets in rank bands until they fill every team of a room.
///
/// An arrival can complete a match in its own band. Matches across bands, and those with bots, are made on
/// ticks, whose cost follows the number of bands and not that of tickets.
class TeamMatcher final : public Matcher {
public:
    TeamMatcher(const Mode& mode, MatchResults& results) : mode_(mode), results_(results), packer_(mode) {}

    [[nodiscard]] std::string_view type() const override { return "team"; }
    void match(const Ticket& ticket, MatchTime now) override;
    void cancel(TicketId ticket) override;
    void clear() override;
    void on_tick(MatchTime now) override;

private:
    struct Waiting {
        MatchTime since{};
        IndexLinks links;
        std::int32_t rating = 0;
        std::uint32_t band = 0;
        std::uint16_t size = 0;
    };

    /// A lane holds a band's tickets of one size, oldest first. A match needs only the front of each.
    struct alignas(64) Band {
        std::uint32_t players = 0;
        /// Bit `size - 1` is set for each lane that has tickets.
        std::uint16_t occupied = 0;
        /// Bit `size - 1` is set for each lane that the next tick must sort.
        std::uint16_t unsorted = 0;
        std::array<IndexList, max_party_size> lanes;
    };

    struct RankedBand {
        BandNumber number = 0;
        std::uint32_t band = 0;
        auto operator<=>(const RankedBand&) const = default;
    };

    /// The oldest ticket of a lane. It searches the most bands, so if it finds no match, the others cannot.
    struct Anchor {
        MatchTime since{};
        std::uint32_t rank = 0;
        unsigned lane = 0;
        auto operator<=>(const Anchor&) const = default;
    };

    enum class Outcome { waits, opened, no_capacity };

    std::uint32_t find_or_add_band(BandNumber number);
    void enqueue(std::uint32_t index);
    void sort_lane(IndexList& lane);
    void tidy_bands();
    void offer_anchor(std::uint32_t rank, unsigned lane, MatchTime now);
    [[nodiscard]] std::span<const RankedBand> within_reach(std::uint32_t rank, MatchTime waited) const;
    [[nodiscard]] bool is_due_bots(MatchTime waited) const;
    [[nodiscard]] Ticket ticket_at(std::uint32_t index) const;
    void gather_candidates(std::uint32_t anchor, std::span<const RankedBand> reach);
    Outcome try_to_open(std::uint32_t anchor, std::span<const RankedBand> reach, bool with_bots);

    const Mode& mode_;
    MatchResults& results_;
    std::vector<Waiting> tickets_;
    std::vector<Band> bands_;
    std::vector<std::uint32_t> unused_bands_;
    tsl::robin_map<BandNumber, std::uint32_t, MixingHash> band_by_number_;
    /// Sorted up to `ranked_count_`. The rest are new since the last tick.
    std::vector<RankedBand> ranked_;
    std::size_t ranked_count_ = 0;

    std::vector<Anchor> anchors_;
    std::vector<Ticket> candidates_;
    TeamPacker packer_;
    TeamBalancer balancer_;
};

}  // namespace ringside
