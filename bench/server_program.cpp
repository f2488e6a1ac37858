#include "bench/server_program.h"

#include <fcntl.h>
#include <poll.h>

#include <filesystem>

#include "bench/cpu.h"

namespace ringside::bench {
namespace {

constexpr int patience_ms = 30'000;

std::filesystem::path program_folder() { return std::filesystem::canonical("/proc/self/exe").parent_path(); }

[[noreturn]] void become(std::vector<std::string>& arguments, int core, int output) {
    pin_to(core);
    // So that a host removes its shared memory even if the benchmark is killed.
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    ::dup2(output, STDOUT_FILENO);
    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });
    ::execv(argv[0], argv.data());
    fail_with_errno("cannot run " + arguments[0]);
}

}  // namespace

std::string peer_file(std::string_view name) {
    std::string path = program_folder() / "peers" / name;
    if (!std::filesystem::exists(path))
        throw Failure{path + " is missing. scripts/bench --peers installs it."};
    return path;
}

ServerProgram::ServerProgram(std::vector<std::string> arguments, std::string_view announcement) {
    arguments[0] = program_folder() / arguments[0];
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("pipe");
    output_ = Descriptor{ends[0]};
    {
        const Descriptor input{ends[1]};
        const int core = two_cores().server;
        child_ = std::make_unique<Forked>([&] { become(arguments, core, input.get()); });
    }

    while (const auto line = read_line()) {
        if (const std::size_t at = line->find(announcement); at != std::string::npos) {
            port_ = static_cast<std::uint16_t>(std::stoi(line->substr(line->find(':', at) + 1)));
            return;
        }
    }
    throw Failure{arguments[0] + " did not start"};
}

ServerProgram::~ServerProgram() {
    ::kill(pid(), SIGTERM);
    // Its output ends when it does.
    while (read_line()) {
    }
}

std::optional<std::string> ServerProgram::read_line() const {
    std::string line;
    pollfd readable{.fd = output_.get(), .events = POLLIN};
    for (char next = 0; ::poll(&readable, 1, patience_ms) == 1 && ::read(readable.fd, &next, 1) == 1;) {
        if (next == '\n') return line;
        line += next;
    }
    return std::nullopt;
}

}  // namespace ringside::bench
