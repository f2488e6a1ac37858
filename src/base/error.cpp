#include "base/error.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/log.h"

namespace ringside {

void fail_with_errno(const std::string& what) {
    throw Failure{what + ": " + std::generic_category().message(errno)};
}

void broken_invariant(std::source_location where) {
    log::error("broken invariant in {}, line {}", where.function_name(), where.line());
    std::abort();
}

}  // namespace ringside
