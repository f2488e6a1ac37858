#pragma once

#include <ringside/map.h>

#include <filesystem>
#include <vector>

/// Reads Moving AI `.scen` files. A fault throws a Failure that gives the line.
namespace ringside {

struct Query {
    Cell from;
    Cell to;
    /// The published optimum for a one-cell unit, with diagonals of √2.
    double length = 0;
};

inline constexpr std::size_t max_queries = 1'000'000;

std::vector<Query> parse_scenario(std::string_view content);

/// A Failure also names the file.
std::vector<Query> read_scenario(const std::filesystem::path& file);

}  // namespace ringside
