#include "world/maps/scenario.h"

#include <algorithm>
#include <cmath>

#include "world/maps/reading.h"

namespace ringside {
namespace {

using namespace maps;

template <class Number>
Number take_last(std::string_view& line, std::string_view name, std::string_view range) {
    const std::string_view word{std::find_if(line.rbegin(), line.rend(), is_space).base(), line.end()};
    line = trimmed(line.substr(0, line.size() - word.size()));
    const std::optional<Number> number = parse_number<Number>(word);
    if (!number || !std::isfinite(*number)) {
        refuse(
            "the {} is {}, not {}. A query is: bucket, map, width, height, start x, start y, goal x, goal y, "
            "length",
            name, excerpt(word), range);
    }
    return *number;
}

/// Reads from the right, because the map's name may hold spaces.
Query parse_query(std::string_view line) {
    constexpr std::string_view coordinate = "a whole number from 0 to 65535";
    Query query;
    query.length = take_last<double>(line, "length", "a number");
    query.to.y = take_last<std::uint16_t>(line, "goal y", coordinate);
    query.to.x = take_last<std::uint16_t>(line, "goal x", coordinate);
    query.from.y = take_last<std::uint16_t>(line, "start y", coordinate);
    query.from.x = take_last<std::uint16_t>(line, "start x", coordinate);
    // Unused, but they show that no column is missing.
    take_last<std::uint32_t>(line, "height", "a whole number");
    take_last<std::uint32_t>(line, "width", "a whole number");
    return query;
}

}  // namespace

std::vector<Query> parse_scenario(std::string_view content) {
    Lines lines{without_mark(content)};
    std::string_view line = lines.next();
    if (line.empty()) refuse("the file is empty");
    if (std::string_view version = line; equal_but_for_case(take_word(version), "version")) {
        if (parse_number<double>(version) != 1.0) refuse("the version is {}, not 1", excerpt(version));
        line = lines.next();
    }

    std::vector<Query> queries;
    for (; !line.empty(); line = lines.next()) {
        if (queries.size() == max_queries) refuse("there are more than {} queries", max_queries);
        queries.push_back(reading(fmt::format("line {}", lines.number()), [&] { return parse_query(line); }));
    }
    return queries;
}

std::vector<Query> read_scenario(const std::filesystem::path& file) {
    return reading(file.string(), [&] { return parse_scenario(read_file(file)); });
}

}  // namespace ringside
