#pragma once

#include <sys/prctl.h>
#include <sys/wait.h>

#include <boost/interprocess/anonymous_shared_memory.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <csignal>
#include <cstdio>
#include <functional>
#include <span>

#include "base/descriptor.h"
#include "base/error.h"

/// Second processes, for the benchmarks and the ring's tests.
namespace ringside::bench {

/// Runs a function in a child, which is killed when this object or its parent ends.
class Forked {
public:
    explicit Forked(const std::function<void()>& body) {
        const int parent = ::getpid();
        pid_ = ::fork();
        if (pid_ < 0) fail_with_errno("fork");
        if (pid_ != 0) return;
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (::getppid() != parent) ::_exit(1);
        try {
            body();
        } catch (const std::exception& error) {
            std::fprintf(stderr, "%s\n", error.what());
            ::_exit(1);
        }
        ::_exit(0);
    }
    Forked(const Forked&) = delete;
    Forked& operator=(const Forked&) = delete;
    ~Forked() { kill(); }

    [[nodiscard]] int pid() const { return pid_; }

    /// Waits for its end. Returns the exit status, or 128 plus the signal that ended it.
    int wait() {
        if (pid_ != 0) ::waitpid(std::exchange(pid_, 0), &status_, 0);
        return WIFEXITED(status_) ? WEXITSTATUS(status_) : 128 + WTERMSIG(status_);
    }

    /// True unless it had ended by itself.
    bool kill() {
        if (pid_ != 0) ::kill(pid_, SIGKILL);
        return wait() == 128 + SIGKILL;
    }

private:
    int pid_ = 0;
    int status_ = 0;
};

/// Zeroed memory that children share with their parent.
class SharedBytes {
public:
    explicit SharedBytes(std::size_t size) : region_(boost::interprocess::anonymous_shared_memory(size)) {}

    [[nodiscard]] std::span<std::uint8_t> bytes() const {
        return {static_cast<std::uint8_t*>(region_.get_address()), region_.get_size()};
    }

private:
    boost::interprocess::mapped_region region_;
};

/// One object in such memory. It is never destroyed.
template <class T>
class Shared {
public:
    T& operator*() const { return *object_; }
    T* operator->() const { return object_; }

private:
    SharedBytes memory_{sizeof(T)};
    T* object_ = new (memory_.bytes().data()) T{};
};

}  // namespace ringside::bench
