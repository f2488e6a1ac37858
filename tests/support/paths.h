#pragma once

#include <filesystem>
#include <string>

/// Paths are found when a test runs, not compiled in, so that every checkout shares the compiler's cache.
namespace ringside::test {

/// A file in the build folder, such as a server that tests start.
inline std::string built(const std::string& name) {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

/// A file of the project, such as "docs/redis.md".
inline std::string source_file(const std::string& path) { return built("sources/" + path); }

}  // namespace ringside::test
