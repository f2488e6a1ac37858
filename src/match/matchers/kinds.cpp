#include "match/matchers/kinds.h"

#include "match/matchers/open_room_matcher.h"

namespace ringside {

std::unique_ptr<Matcher> make_private_matcher(const Mode& mode, MatchResults& results) {
    return std::make_unique<OpenRoomMatcher>(mode, results);
}

std::map<std::string, MatcherType, std::less<>> standard_kinds() {
    return {{"free", {make_private_matcher}}};
}

}  // namespace ringside
