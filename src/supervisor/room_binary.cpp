#include "supervisor/room_binary.h"

#include <fmt/core.h>

#include <fstream>

#include "base/error.h"
#include "process/host_state.h"

namespace ringside {
namespace {

namespace fs = std::filesystem;

std::optional<Address> pinned_room_taking_players(const fs::path& data, const RunDirectory& run) {
    for (unsigned index = 0; index < max_room_servers; ++index) {
        const Address room = Address::room(index);
        if (is_room_binary_pinned(data, room) && run.is_locked(room) &&
            HostStatus::open(run).entry(room).wish != ProcessEntry::Wish::removed_once_empty)
            return room;
    }
    return std::nullopt;
}

}  // namespace

fs::path pinned_binary(const fs::path& data, Address process) { return data / "bin" / process.name(); }

void pin_room_binary(const fs::path& data, Address process, int pid) {
    if (is_room_binary_pinned(data, process)) return;
    // An interrupted copy must never be run.
    const fs::path draft = data / "bin/draft";
    fs::remove(draft);
    const fs::path running = fmt::format("/proc/{}/exe", pid);
    if (std::error_code error; !fs::copy_file(running, draft, error)) {
        // A process that has just died has no binary to keep.
        if (error == std::errc::no_such_file_or_directory) return;
        throw fs::filesystem_error{"cannot keep a room process's binary", running, draft, error};
    }
    fs::rename(draft, pinned_binary(data, process));
}

void unpin_room_binary(const fs::path& data, Address process) { fs::remove(pinned_binary(data, process)); }

bool is_room_binary_pinned(const fs::path& data, Address process) {
    return fs::exists(pinned_binary(data, process));
}

void switch_to_pinned_binary(const fs::path& data, const RunDirectory& run, Address process) {
    const std::optional<Address> pinned =
        process.role == Role::room ? process : pinned_room_taking_players(data, run);
    if (!pinned) return;
    const fs::path binary = pinned_binary(data, *pinned);
    if (!fs::exists(binary) || fs::equivalent(binary, "/proc/self/exe")) return;
    if (process.role == Role::room && !has_journals(run, process)) return unpin_room_binary(data, process);

    std::ifstream command_line{"/proc/self/cmdline"};
    std::vector<std::string> words;
    for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
    execute(binary, words);
    fail_with_errno("cannot run " + binary.string());
}

}  // namespace ringside
