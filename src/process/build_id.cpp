#include "process/build_id.h"

#include <link.h>

#include "base/digest.h"

namespace ringside {

// The linker hashes the program into a note. The first object that is loaded is the program itself.
std::uint64_t read_build_id() {
    std::uint64_t id = 0;
    const auto hash_notes = [](dl_phdr_info* program, std::size_t, void* result) {
        for (const ElfW(Phdr) & segment : std::span{program->dlpi_phdr, program->dlpi_phnum}) {
            if (segment.p_type != PT_NOTE) continue;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
            const auto* notes = reinterpret_cast<const std::uint8_t*>(program->dlpi_addr + segment.p_vaddr);
            *static_cast<std::uint64_t*>(result) ^= digest({notes, segment.p_memsz});
        }
        return 1;
    };
    ::dl_iterate_phdr(hash_notes, &id);
    return id;
}

}  // namespace ringside
