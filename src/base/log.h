#pragma once

#include <fmt/core.h>
#include <ringside/ids.h>

#include <cstdint>
#include <string>
#include <string_view>

/// Lines on standard error. Each place in the code logs at most 10 lines a second, and control
/// characters are escaped, so neither a flood nor a player's text can forge or bury a line.
namespace ringside::log {

enum class Level : std::uint8_t { info, warning, error, off };

/// Names this process in every line, and hides the lines below `lowest`.
void configure(const std::string& process, Level lowest = Level::info, bool as_json = false);

/// The player and room that a line is about. They are logged as fields.
struct About {
    PlayerId player = PlayerId::none;
    RoomId room = RoomId::none;
};

void write(Level level, fmt::string_view format, fmt::format_args arguments, About about = {});

template <class... Args>
void error(About about, fmt::format_string<Args...> format, Args&&... arguments) {
    write(Level::error, format, fmt::make_format_args(arguments...), about);
}

template <class... Args>
void warning(About about, fmt::format_string<Args...> format, Args&&... arguments) {
    write(Level::warning, format, fmt::make_format_args(arguments...), about);
}

/// For an operator's changes. It is never rate-limited.
void record(About about, std::string_view text);

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... arguments) {
    write(Level::info, format, fmt::make_format_args(arguments...));
}

template <class... Args>
void warning(fmt::format_string<Args...> format, Args&&... arguments) {
    write(Level::warning, format, fmt::make_format_args(arguments...));
}

template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... arguments) {
    write(Level::error, format, fmt::make_format_args(arguments...));
}

}  // namespace ringside::log
