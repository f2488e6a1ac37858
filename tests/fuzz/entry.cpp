// What libFuzzer calls. With --seeds=FOLDER, the target first writes its seeds there.

#include <filesystem>
#include <fstream>

#include "base/log.h"
#include "fuzz/target.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names them.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
    using namespace ringside;
    log::configure("fuzz", log::Level::off);
    constexpr std::string_view flag = "--seeds=";
    for (const std::string_view argument : std::span{*argv, static_cast<std::size_t>(*argc)}) {
        if (!argument.starts_with(flag)) continue;
        const std::filesystem::path folder = argument.substr(flag.size());
        std::filesystem::create_directories(folder);
        unsigned number = 0;
        for (const Buffer& seed : fuzz::RINGSIDE_FUZZ_TARGET.seeds())
            std::ofstream{folder / ("seed-" + std::to_string(++number)), std::ios::binary} << text_of(seed);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    ringside::fuzz::RINGSIDE_FUZZ_TARGET.run({data, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
