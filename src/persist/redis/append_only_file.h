#pragma once

#include <filesystem>

namespace ringside {

/// Makes the append-only file of a stopped Redis loadable after a power loss. `folder` is Redis's `dir`.
///
/// Redis confirms a write only once all of it is on disk. So half a write or zeros at the very end were never
/// confirmed, and are cut off, with a line in the log. Damage anywhere else throws a Failure and changes
/// nothing, because confirmed writes may follow it.
void repair_append_only_file(const std::filesystem::path& folder);

}  // namespace ringside
