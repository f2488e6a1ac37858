#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "base/rate_limit.h"

namespace ringside::log {
namespace {

constexpr Rate lines_per_place{10, 1s};

spdlog::level::level_enum translate(Level level) {
    using namespace spdlog::level;
    return std::array{spdlog::level::info, warn, err, off}.at(static_cast<std::size_t>(level));
}

spdlog::logger make_logger(const std::string& process, bool as_json) {
    spdlog::logger made{process, std::make_shared<spdlog::sinks::stderr_sink_mt>()};
    made.set_pattern(as_json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","process":"%n",%v})"
                             : "%Y-%m-%dT%H:%M:%S.%eZ %l %n: %v",
                     spdlog::pattern_time_type::utc);
    return made;
}

struct Output {
    spdlog::logger logger = make_logger("ringside", false);
    bool is_json = false;
};

Output& output() {
    static Output current;
    return current;
}

void emit(Level level, About about, std::string_view text) {
    const bool is_json = output().is_json;
    std::string line = is_json
                           ? "\"message\":" + nlohmann::json(text).dump(
                                                  -1, ' ', false, nlohmann::json::error_handler_t::replace)
                           : "";
    for (const char letter : is_json ? std::string_view{} : text) {
        const auto code = static_cast<unsigned char>(letter);
        line += code < 0x20 || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
    }
    if (about.player != PlayerId::none)
        line += (is_json ? R"(,"player":)" : " player=") + std::to_string(raw(about.player));
    if (about.room != RoomId::none)
        line +=
            fmt::format(fmt::runtime(is_json ? R"(,"room":"{:016x}")" : " room={:016x}"), raw(about.room));
    output().logger.log(translate(level), spdlog::string_view_t{line});
}

}  // namespace

void configure(const std::string& process, Level lowest, bool as_json) {
    output() = {make_logger(process, as_json), as_json};
    output().logger.set_level(translate(lowest));
}

void write(Level level, fmt::string_view format, fmt::format_args arguments, About about) {
    static std::map<const char*, Allowance> places;
    if (!output().logger.should_log(translate(level))) return;
    // Helper threads log too.
    static std::mutex mutex;
    const std::scoped_lock lock{mutex};
    if (places[format.data()].take(lines_per_place, Clock::now()))
        emit(level, about, fmt::vformat(format, arguments));
}

void record(About about, std::string_view text) { emit(Level::info, about, text); }

}  // namespace ringside::log
