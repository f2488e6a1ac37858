#pragma once

#include <thread>

#include "config/config.h"
#include "shm/run_directory.h"

namespace ringside {

/// Starts the thread that cleans up a host's run directory. It frees old maps and the files of room processes
/// that are gone for good, and ends a drain that a killed upgrade has left. The match process runs it,
/// because a host under systemd has no `up`, and a host can play without an admin process.
[[nodiscard]] std::jthread start_janitor(const RunDirectory& run, const Config::Timeouts& timeouts);

}  // namespace ringside
