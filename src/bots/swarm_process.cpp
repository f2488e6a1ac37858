#include "bots/swarm_process.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

#include "base/error.h"

namespace ringside::play {
namespace {

void write_all(int file, Bytes bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(file, bytes.data(), bytes.size());
        if (count < 0) fail_with_errno("cannot store the bots' delivery log");
        bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
}

int play_share(const Plan& plan, std::uint32_t process, int log_file) noexcept {
    try {
        Buffer saved;
        run_swarm(plan, process).save(saved);
        write_all(log_file, saved);
        return 0;
    } catch (const std::exception& error) {
        auto& failure = plan.tallies[process].failure;
        std::string_view{error.what()}.copy(failure.data(), failure.size() - 1);
        return 1;
    }
}

}  // namespace

SwarmProcess::SwarmProcess(const Plan& plan, std::uint32_t process)
    : tally_(plan.tallies[process]), log_file_(::memfd_create("deliveries", MFD_CLOEXEC)) {
    if (!log_file_) fail_with_errno("cannot create the bots' delivery log");
    const pid_t parent = ::getpid();
    pid_ = ::fork();
    if (pid_ < 0) fail_with_errno("cannot start a process for the bots");
    if (pid_ > 0) return;
    if (::prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || ::getppid() != parent) ::_exit(1);
    ::_exit(play_share(plan, process, log_file_.get()));
}

SwarmProcess::~SwarmProcess() {
    if (pid_ <= 0) return;
    ::kill(pid_, SIGKILL);
    ::waitpid(pid_, nullptr, 0);
}

bool SwarmProcess::has_ended() {
    if (pid_ == 0) return true;
    int status = 0;
    if (::waitpid(pid_, &status, WNOHANG) == 0) return false;
    pid_ = 0;
    if (tally_.failure.front() != '\0') throw Failure{tally_.failure.data()};
    if (WIFSIGNALED(status)) {
        throw Failure{
            fmt::format("a process of bots was ended by signal {}, so there is no result", WTERMSIG(status))};
    }
    if (status != 0) throw Failure{"a process of bots failed, so there is no result"};
    return true;
}

void SwarmProcess::merge_into(DeliveryLog& log) const {
    const auto size = static_cast<std::size_t>(::lseek(log_file_.get(), 0, SEEK_END));
    void* saved = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, log_file_.get(), 0);
    if (saved == MAP_FAILED) fail_with_errno("cannot read the bots' delivery log");
    log.merge({static_cast<const std::uint8_t*>(saved), size});
    ::munmap(saved, size);
}

}  // namespace ringside::play
