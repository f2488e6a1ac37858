#pragma once

#include <string_view>

namespace ringside::test {

/// The whole command line of a server that has this release of the game `duel`.
int run_release(std::string_view release, int argc, char** argv);

}  // namespace ringside::test
