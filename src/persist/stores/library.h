#pragma once

#include <string>
#include <string_view>

/// The Lua library that the stores call.
///
/// Functions belong to a whole Redis server, not to one database. So the library and each of its functions
/// carry a hash of the source in their names, and two builds that share a server never run each other's code.
namespace ringside::library {

std::string name();
std::string_view source();

/// The name to give FCALL for a function that the Lua source registers as `step`.
std::string function(std::string_view step);

}  // namespace ringside::library
