#pragma once

#include "base/address.h"
#include "shm/run_directory.h"

/// During an upgrade, only a room process's own binary is sure to recover its matches. So the process is
/// pinned to a copy of that binary, in case it crashes or is restarted before its turn.
namespace ringside {

/// `pid` is the room process that runs now. An earlier pin stays as it is.
void pin_room_binary(const std::filesystem::path& data, Address process, int pid);
void unpin_room_binary(const std::filesystem::path& data, Address process);
std::filesystem::path pinned_binary(const std::filesystem::path& data, Address process);
bool is_room_binary_pinned(const std::filesystem::path& data, Address process);

/// For a room process that is starting. If it is pinned to another binary and still has rooms, that binary
/// takes over this process, and the call does not return. A logic process follows a pinned room
/// process that is running, since that could not read the saved data of a newer logic.
void switch_to_pinned_binary(const std::filesystem::path& data, const RunDirectory& run, Address process);

}  // namespace ringside
