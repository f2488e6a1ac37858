#pragma once

#include <ringside/server.h>

namespace ringside {

/// Fills one private room of `mode`, whatever the ratings. There is one for each code, so it is small.
std::unique_ptr<Matcher> make_private_matcher(const Mode& mode, MatchResults& results);

}  // namespace ringside
