#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "shm/run_directory.h"

namespace ringside::admin {

using Json = nlohmann::ordered_json;

/// One request over the host's socket. Throws a Failure with the host's reason.
Json ask_host(const RunDirectory& run, const std::string& method, const std::string& path,
              const Json& body = {}, const std::multimap<std::string, std::string>& query = {});

/// Puts a change in the host's log, or else in this command's.
void note_change(const RunDirectory& run, const std::string& text);

}  // namespace ringside::admin
