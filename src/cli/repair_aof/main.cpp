// What `ringside up` does before it starts its private Redis, for a Redis that something else starts.

#include <cstdio>

#include "base/log.h"
#include "persist/redis/append_only_file.h"

int main(int argc, char** argv) try {
    const bool asks_for_help = argc == 2 && std::string_view{argv[1]} == "--help";
    if (argc != 2 || asks_for_help) {
        fmt::print(
            asks_for_help ? stdout : stderr,
            "usage: ringside-repair-aof FOLDER\nCuts an unfinished write off the append-only file of the "
            "stopped Redis whose `dir` is FOLDER.\n");
        return asks_for_help ? 0 : 2;
    }
    ringside::log::configure("repair-aof");
    if (!std::filesystem::is_directory(argv[1]))
        throw std::runtime_error{std::string{argv[1]} + " is not a folder"};
    ringside::repair_append_only_file(argv[1]);
    return 0;
} catch (const std::runtime_error& failure) {
    ringside::log::error("{}", failure.what());
    return 1;
}
