#pragma once

#include <ringside/limits.h>
#include <ringside/matcher.h>
#include <tsl/robin_set.h>

#include <array>
#include <vector>

namespace ringside {

/// A ticket and the team that it would play in.
struct Placement {
    Ticket ticket;
    std::uint8_t team = 0;
};

/// Chooses the tickets of one room and their teams, and never splits a party.
/// Candidates come in order of preference. A result lasts until the next call.
class TeamPacker {
public:
    explicit TeamPacker(const Mode& mode) : mode_(mode) {}

    /// Fills every team exactly, with the first `required` candidates and then each one that still leaves a
    /// way to do so. Empty if there is no way, or if a bounded search finds none.
    std::span<Placement> fill(std::span<const Ticket> candidates, std::size_t required);

    /// Puts each candidate that fits in the team with the fewest players, and may leave seats empty.
    std::span<Placement> spread(std::span<const Ticket> candidates);

private:
    /// A number of tickets for each party size.
    using Counts = std::array<int, max_party_size + 1>;
    struct Slot {
        std::uint8_t size = 0;
        std::uint8_t team = 0;
    };

    /// The usual case, which needs no search.
    bool fill_in_order(std::span<const Ticket> candidates, std::size_t required);
    /// Keeps a packing that holds `required_` in `best_`, or leaves `best_` as it is.
    bool search();
    bool start_team(unsigned team, int spare_seats);
    /// `spare_seats` are those that the required tickets leave to others.
    bool extend_team(unsigned team, int free_seats, int largest, int spare_seats);
    void place_best(std::span<const Ticket> candidates);

    const Mode& mode_;
    std::vector<Placement> placements_;
    std::vector<int> players_;

    // Tickets of one size are interchangeable, so the search deals only in counts.
    Counts available_{};
    Counts required_{};
    Counts used_{};
    Counts best_used_{};
    std::vector<Slot> slots_;
    std::vector<Slot> best_;
    /// Hashes of the `used_` from which the remaining teams cannot be filled.
    tsl::robin_set<std::uint64_t> dead_ends_;
    int steps_left_ = 0;
};

}  // namespace ringside
