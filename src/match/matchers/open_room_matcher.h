#pragma once

#include <ringside/matcher.h>

#include <vector>

namespace ringside {

/// Seats each ticket at once: in the fullest room that it fits, or else in a new one.
class OpenRoomMatcher final : public Matcher {
public:
    OpenRoomMatcher(const Mode& mode, MatchResults& results) : mode_(mode), results_(results) { clear(); }

    [[nodiscard]] std::string_view type() const override { return "free"; }
    void match(const Ticket& ticket, MatchTime now) override;
    void cancel(TicketId /*ticket*/) override {}
    void clear() override;
    void on_vacancy(const Vacancy& vacancy, MatchTime now) override;

private:
    struct Known {
        Vacancy vacancy;
        std::size_t position = 0;
    };

    const Mode& mode_;
    MatchResults& results_;
    std::vector<Known> rooms_;
    std::vector<std::vector<RoomHandle>> by_free_seats_;
};

}  // namespace ringside
