#include "bench/harness/memory.h"

#include <sys/stat.h>

#include <fstream>

#include "base/error.h"

namespace ringside::bench {
namespace {

double allocated_kib(const std::filesystem::path& folder) {
    constexpr double kib_per_block = 0.5;
    double kib = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator{folder}) {
        struct stat status{};
        if (::lstat(file.path().c_str(), &status) == 0)
            kib += static_cast<double>(status.st_blocks) * kib_per_block;
    }
    return kib;
}

}  // namespace

double rollup_kib(const RoleProcess& process, std::string_view field) {
    std::ifstream rollup{"/proc/" + std::to_string(process.pid) + "/smaps_rollup"};
    for (std::string word; rollup >> word;) {
        if (double kib = 0; word == field && rollup >> kib) return kib;
    }
    throw Failure{"cannot read the memory of a " + process.role + " process"};
}

double memory_kib(const Server& server) {
    const auto segments = server.segment_folder();
    double kib = segments ? allocated_kib(*segments) : 0;
    for (const RoleProcess& process : server.processes()) {
        if (process.role == "redis") continue;
        kib += rollup_kib(process, "Pss:");
        // Those pages were counted with the segments.
        if (segments) kib -= rollup_kib(process, "Pss_Shmem:");
    }
    return kib;
}

}  // namespace ringside::bench
