#include "support/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <sstream>

#include "base/error.h"

namespace ringside::test {
namespace {

struct Pipe {
    Pipe() {
        std::array<int, 2> ends{};
        if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("pipe");
        reader = Descriptor{ends[0]};
        writer = Descriptor{ends[1]};
    }
    Descriptor reader;
    Descriptor writer;
};

std::string read_whole(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream{path}.rdbuf();
    return text.str();
}

}  // namespace

Subprocess::Subprocess(Arguments arguments, const std::function<void()>& before_exec)
    : program_(arguments.at(0)), errors_(::memfd_create("errors", MFD_CLOEXEC)) {
    // A file rather than a pipe, so that a child never waits for the test to read its log.
    if (::fcntl(errors_.get(), F_SETFL, O_APPEND) != 0) fail_with_errno("memfd");
    std::signal(SIGPIPE, SIG_IGN);
    Pipe input;
    Pipe output;
    std::vector<char*> argv(arguments.size() + 1);
    for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

    pid_ = ::fork();
    if (pid_ < 0) fail_with_errno("fork");
    if (pid_ == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        std::signal(SIGPIPE, SIG_DFL);
        ::dup2(input.reader.get(), STDIN_FILENO);
        ::dup2(output.writer.get(), STDOUT_FILENO);
        ::dup2(errors_.get(), STDERR_FILENO);
        if (before_exec) before_exec();
        ::execvp(argv[0], argv.data());
        std::perror(argv[0]);
        ::_exit(127);
    }
    input_ = std::move(input.writer);
    output_ = std::move(output.reader);
}

Subprocess::~Subprocess() {
    if (status_) return;
    signal(SIGKILL);
    ::waitpid(pid_, nullptr, 0);
}

void Subprocess::signal(int number) const {
    if (!status_) ::kill(pid_, number);
}

void Subprocess::write_line(std::string_view line) {
    const std::string text = std::string{line} + '\n';
    if (::write(input_.get(), text.data(), text.size()) != std::ssize(text)) {
        fail_with_errno("cannot write to " + program_ + ", which said \"" + errors() + '"');
    }
}

bool Subprocess::read_more(TimePoint deadline) {
    const Millis left = std::chrono::ceil<Millis>(std::max(deadline - Clock::now(), Duration::zero()));
    pollfd wanted{.fd = output_.get(), .events = POLLIN};
    if (::poll(&wanted, 1, static_cast<int>(left.count())) <= 0) return false;
    std::array<char, 16384> buffer{};
    const ssize_t size = ::read(output_.get(), buffer.data(), buffer.size());
    if (size > 0) unread_.append(buffer.data(), size);
    return size > 0;
}

std::optional<std::string> Subprocess::read_line(Duration within) {
    const TimePoint deadline = Clock::now() + within;
    while (unread_.find('\n') == std::string::npos) {
        if (!read_more(deadline)) return std::nullopt;
    }
    std::string line = unread_.substr(0, unread_.find('\n'));
    unread_.erase(0, line.size() + 1);
    return line;
}

std::string Subprocess::errors() const {
    return read_whole("/proc/self/fd/" + std::to_string(errors_.get()));
}

Outcome Subprocess::finish(Duration within) {
    const auto has_ended = [this] {
        int raw = 0;
        if (!status_ && ::waitpid(pid_, &raw, WNOHANG) == pid_) {
            status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
        }
        while (read_more(Clock::now())) continue;
        return status_.has_value();
    };
    if (!eventually(has_ended, within)) throw Failure{program_ + " did not exit. It said:\n" + errors()};
    return {.status = status_.value_or(-1), .output = unread_, .errors = errors()};
}

Outcome run_program(Arguments arguments, Duration within) {
    Subprocess child{std::move(arguments)};
    child.close_input();
    return child.finish(within);
}

bool is_running(int pid) {
    const std::string status = read_whole("/proc/" + std::to_string(pid) + "/status");
    return !status.empty() && status.find("State:\tZ") == std::string::npos;
}

}  // namespace ringside::test
