#pragma once

#include <ringside/server.h>

#include <CLI/CLI.hpp>

namespace ringside {

/// Adds the commands that watch and steer a running host. Parsing one sets `chosen`.
void add_operator_commands(CLI::App& app, const Catalog& catalog, std::function<int()>& chosen);

}  // namespace ringside
