#pragma once

#include <ringside/matcher.h>

#include <vector>

#include "match/matchers/team_balance.h"

namespace ringside {

/// Fills the one room of a private code, whatever the ratings.
class PrivateMatcher final : public Matcher {
public:
    PrivateMatcher(const Mode& mode, MatchResults& results) : mode_(mode), results_(results) {}

    [[nodiscard]] std::string_view type() const override { return "private"; }
    void match(const Ticket& ticket, MatchTime now) override;
    void cancel(TicketId ticket) override;
    void clear() override;
    void on_vacancy(const Vacancy& vacancy, MatchTime now) override;
    void on_tick(MatchTime now) override;

private:
    void join_or_refuse(const Ticket& ticket, MatchTime now);
    void wait_for_teams(const Ticket& ticket, MatchTime now);
    void open_teams(std::span<Placement> placements, MatchTime now);
    void open(std::span<const Seating> seatings, unsigned players, MatchTime now);

    const Mode& mode_;
    MatchResults& results_;
    Vacancy vacancy_;
    /// These tickets always fit in the teams together.
    std::vector<Ticket> waiting_;
};

}  // namespace ringside
