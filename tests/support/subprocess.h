#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.h"
#include "support/eventually.h"

namespace ringside::test {

/// A program, found on PATH, and its arguments.
using Arguments = std::vector<std::string>;

/// How a program ended.
struct Outcome {
    /// The exit status, or 128 plus the signal that ended it.
    int status = 0;
    /// What `read_line` had not taken.
    std::string output;
    std::string errors;
};

/// A child with pipes to its standard input and output. It is killed when this object, or the thread that
/// made it, ends.
class Subprocess {
public:
    /// `before_exec` runs in the child, to change its limits or environment.
    explicit Subprocess(Arguments arguments, const std::function<void()>& before_exec = {});
    Subprocess(const Subprocess&) = delete;
    Subprocess& operator=(const Subprocess&) = delete;
    ~Subprocess();

    [[nodiscard]] int pid() const { return pid_; }
    /// Does nothing once the child has been waited for.
    void signal(int number) const;

    void write_line(std::string_view line);
    void close_input() { input_ = {}; }

    /// Empty at the deadline, or at the end of the output.
    std::optional<std::string> read_line(Duration within = patience);
    /// All that it and its own children have written to standard error so far.
    [[nodiscard]] std::string errors() const;

    /// Waits for it to exit. Throws if it still runs at the deadline.
    Outcome finish(Duration within = patience);

private:
    bool read_more(TimePoint deadline);

    std::string program_;
    int pid_ = 0;
    std::optional<int> status_;
    Descriptor input_;
    Descriptor output_;
    Descriptor errors_;
    std::string unread_;
};

/// Runs a program to its end, with no input.
Outcome run_program(Arguments arguments, Duration within = patience);

/// False for a process that has ended, even if nobody has waited for it yet.
bool is_running(int pid);

}  // namespace ringside::test
