#pragma once

#include <ringside/matcher.h>

namespace ringside {

/// Opens a room for each ticket.
class NoviceMatcher final : public Matcher {
public:
    NoviceMatcher(const Mode& /*mode*/, MatchResults& results) : results_(results) {}

    [[nodiscard]] std::string_view type() const override { return "novice"; }
    void match(const Ticket& ticket, MatchTime /*now*/) override {
        const Seating seating{ticket.id};
        results_.open({&seating, 1});
    }
    void cancel(TicketId /*ticket*/) override {}
    void clear() override {}

private:
    MatchResults& results_;
};

}  // namespace ringside
