#include "match/matchers/kinds.h"

#include "match/matchers/novice_matcher.h"
#include "match/matchers/open_room_matcher.h"
#include "match/matchers/private_matcher.h"
#include "match/matchers/team_matcher.h"

namespace ringside {
namespace {

template <class Kind, auto... Options>
std::unique_ptr<Matcher> create(const Mode& mode, MatchResults& results) {
    return std::make_unique<Kind>(mode, results, Options...);
}

}  // namespace

std::unique_ptr<Matcher> make_private_matcher(const Mode& mode, MatchResults& results) {
    return create<PrivateMatcher>(mode, results);
}

std::map<std::string, MatcherType, std::less<>> standard_kinds() {
    using Rank = OpenRoomMatcher::Rank;
    return {
        {"novice", {create<NoviceMatcher>, {.exclusive = true}}},
        {"free", {create<OpenRoomMatcher, Rank::counts>, {}}},
        {"survival", {create<OpenRoomMatcher, Rank::ignored>, {.endless = true}}},
        {"team", {create<TeamMatcher>, {.starts_full = true, .exclusive = true}}},
    };
}

}  // namespace ringside
