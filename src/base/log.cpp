#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "base/rate_limit.h"

namespace ringside::log {
namespace {

constexpr Rate lines_per_place{10, 1s};

spdlog::level::level_enum translate(Level level) {
    using namespace spdlog::level;
    return std::array{spdlog::level::info, warn, err, off}.at(static_cast<std::size_t>(level));
}

spdlog::logger make_logger(const std::string& process) {
    spdlog::logger made{process, std::make_shared<spdlog::sinks::stderr_sink_st>()};
    made.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %n: %v", spdlog::pattern_time_type::utc);
    return made;
}

spdlog::logger& logger() {
    static spdlog::logger current = make_logger("ringside");
    return current;
}

}  // namespace

void configure(const std::string& process, Level lowest) {
    logger() = make_logger(process);
    logger().set_level(translate(lowest));
}

void write(Level level, fmt::string_view format, fmt::format_args arguments) {
    static std::map<const char*, Allowance> places;
    if (!logger().should_log(translate(level))) return;
    // Helper threads log too.
    static std::mutex mutex;
    const std::scoped_lock lock{mutex};
    if (!places[format.data()].take(lines_per_place, Clock::now())) return;

    std::string line;
    for (const char letter : fmt::vformat(format, arguments)) {
        const auto code = static_cast<unsigned char>(letter);
        line += code < 0x20 || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
    }
    logger().log(translate(level), spdlog::string_view_t{line});
}

}  // namespace ringside::log
