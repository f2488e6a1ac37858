#pragma once

#include <source_location>
#include <stdexcept>
#include <string>

namespace ringside {

/// Stops a command or a start-up. The text names the cause and the fix, and is shown as it is.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The exit status of a process that a game has brought down. The successor does not run that event again.
inline constexpr int blamed_exit_status = 75;

/// Throws a Failure that reads "`what`: the text of errno".
[[noreturn]] void fail_with_errno(const std::string& what);

[[noreturn]] void broken_invariant(std::source_location where);

/// For programmer errors. Stays on in production, where a restart is safer than going on.
inline void ensure(bool holds, std::source_location where = std::source_location::current()) {
    if (!holds) [[unlikely]] {
        broken_invariant(where);
    }
}

}  // namespace ringside
