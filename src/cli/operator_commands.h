#pragma once

#include <CLI/CLI.hpp>

#include "supervisor/commands.h"

namespace ringside {

/// Adds the commands that watch and steer a running host. Parsing one sets `chosen`.
void add_operator_commands(CLI::App& app, const Catalog& catalog, std::function<int()>& chosen);

// Each of these prints its result, and returns the exit status.
int run_doctor(const HostFlags& flags, bool json, const Catalog& catalog);
int run_status(const std::string& directory, bool json);
int run_cluster_status(const std::string& directory, bool json, const Catalog& catalog);
int run_replay_command(const std::string& file, bool check, bool shows_state, bool json,
                       const Catalog& catalog);
int run_audit(const std::string& directory, bool json, const Catalog& catalog);

/// With `rounds` of 0, until it is interrupted.
void run_top(const std::string& directory, Millis interval, unsigned rounds, bool json,
             const Catalog& catalog);
void run_cluster_top(const std::string& directory, Millis interval, unsigned rounds, bool json,
                     const Catalog& catalog);

}  // namespace ringside
