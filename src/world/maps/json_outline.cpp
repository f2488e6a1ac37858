#include "world/maps/json_outline.h"

#include <algorithm>

#include "world/maps/reading.h"
#include "world/maps/tiled.h"

namespace ringside::maps {
namespace {

/// A group takes two levels.
constexpr int max_depth = 4 * max_group_depth;

[[noreturn]] void refuse_truncated() { refuse("the JSON is truncated: a string or a bracket is not closed"); }

/// The string that starts `text`, with its quotes.
std::string_view string_at(std::string_view text) {
    for (std::size_t end = 1; end < text.size(); end += text[end] == '\\' ? 2 : 1) {
        if (text[end] == '"') return text.substr(0, end + 1);
    }
    refuse_truncated();
}

/// The value that starts `text`, if it is whole numbers in brackets or a string that escapes only slashes.
std::string_view tiles_at(std::string_view text) {
    if (text.starts_with('"')) {
        const std::string_view string = string_at(text);
        const auto escapes = [](char one, char next) { return one == '\\' && next != '/'; };
        return std::ranges::adjacent_find(string, escapes) == string.end() ? string : "";
    }
    if (!text.starts_with('[')) return {};
    const auto end = std::find_if_not(text.begin() + 1, text.end(), [](char letter) {
        return (letter >= '0' && letter <= '9') || letter == ',' || is_space(letter);
    });
    return end != text.end() && *end == ']' ? std::string_view{text.begin(), end + 1} : "";
}

/// If `rest` starts with a member that holds tiles, moves past it.
bool lift_tiles(std::string_view& rest, JsonOutline& outline) {
    constexpr std::string_view name = "\"data\"";
    if (!rest.starts_with(name)) return false;
    const std::string_view after_name = trimmed(rest.substr(name.size()));
    if (!after_name.starts_with(':')) return false;
    const std::string_view value = trimmed(after_name.substr(1));
    const std::string_view tiles = tiles_at(value);
    if (tiles.empty()) return false;

    outline.text += fmt::format("\"{}\":{} ", JsonOutline::key, outline.data.size());
    outline.data.push_back(tiles);
    rest = value.substr(tiles.size());
    return true;
}

}  // namespace

JsonOutline outline_of(std::string_view json) {
    JsonOutline outline;
    std::size_t nodes = 0;
    int depth = 0;
    for (std::string_view rest = trimmed(json); !rest.empty();) {
        std::string_view token;
        if (is_space(rest.front())) {
            token = " ";
            rest = trimmed(rest);
        } else if (!lift_tiles(rest, outline)) {
            token = rest.front() == '"' ? string_at(rest) : rest.substr(0, 1);
            rest.remove_prefix(token.size());
        }

        const bool opens = token == "{" || token == "[";
        if (opens && ++depth > max_depth) refuse("the JSON is nested more than {} deep", max_depth);
        if (token == "}" || token == "]") --depth;
        if ((opens || token == ",") && ++nodes > max_nodes) {
            refuse("the file is too large: it has more than {} values besides its tiles", max_nodes);
        }
        if (outline.text.size() + token.size() > JsonOutline::max_bytes) {
            refuse("the file is too large: it has more than {} MiB besides its tiles",
                   JsonOutline::max_bytes >> 20);
        }
        outline.text += token;
    }
    if (depth > 0) refuse_truncated();
    return outline;
}

}  // namespace ringside::maps
