#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "base/address.h"
#include "support/subprocess.h"
#include "support/temp_directory.h"

namespace ringside::test {

using Json = nlohmann::json;

/// The path of the `ringside` of this build.
std::string standard_binary();

struct HostOptions {
    /// The text of the configuration file.
    std::string config;
    /// More flags for `up`, such as {"--gates", "2"}.
    Arguments flags;
    std::string binary = standard_binary();
};

/// A real `ringside up` on a free port and in a temporary folder, ready for players once constructed.
///
/// It fails the test on a sanitizer's report, or on a restart that the test did not cause, and prints its
/// log when the test has failed. What cannot go on, such as a host that does not start, throws.
class TestHost {
public:
    explicit TestHost(HostOptions options = {});
    TestHost(const TestHost&) = delete;
    TestHost& operator=(const TestHost&) = delete;
    ~TestHost();

    [[nodiscard]] const std::string& binary() const { return options_.binary; }
    /// What was given as `--dir`.
    [[nodiscard]] std::filesystem::path directory() const { return folder_.path() / "data"; }
    [[nodiscard]] std::filesystem::path config_file() const { return folder_.path() / "ringside.toml"; }
    /// Stays the same across `restart`.
    [[nodiscard]] std::uint16_t port() const { return port_; }
    /// HOST:PORT.
    [[nodiscard]] std::string endpoint() const { return "127.0.0.1:" + std::to_string(port_); }
    /// Of every run so far.
    [[nodiscard]] std::string log() const;

    /// Runs `ringside COMMAND --dir D` with `flags`.
    [[nodiscard]] Outcome run(const std::string& command, const Arguments& flags = {}) const;
    [[nodiscard]] Json status() const;
    /// The report, whether or not it has mismatches.
    [[nodiscard]] Json audit() const;
    /// Runs `ringside bots --json` with `flags`, and returns its report.
    [[nodiscard]] Json bots(const Arguments& flags, Duration within = 2min) const;
    /// Sends a command to the private Redis. An error reply throws.
    Json redis(const Arguments& command) const;  // NOLINT(modernize-use-nodiscard)

    /// Its entry in `status`, or null while it is down.
    [[nodiscard]] Json process(Address address) const;
    /// Waits until it is ready, which after `kill` or `freeze_until_replaced` means its replacement.
    [[nodiscard]] int pid(Address address) const;

    /// Sends SIGKILL, and returns once the process has ended.
    void kill(Address address);
    void freeze(Address address);
    void thaw(Address address);
    /// Sends SIGSTOP, and returns once the watchdog has ended the process.
    void freeze_until_replaced(Address address);
    /// For restarts that the test brings about in some other way.
    void allow_restarts(std::size_t count) { allowed_restarts_ += count; }

    Subprocess& up();
    /// Sends SIGTERM, and waits for `up` to exit.
    Outcome stop();
    /// Waits for `up` to exit, after a signal that the test sent to it.
    Outcome wait_for_exit();
    /// Sends SIGKILL to `up`, and waits until its children have followed it.
    void crash();
    /// Starts a host that was stopped, on the same data and port.
    void start();
    /// Stops cleanly, and starts.
    void restart();
    /// For the next `start`.
    void reconfigure(HostOptions options);

private:
    void end_with(Address address, int signal);
    void remove_shared_memory() const;

    HostOptions options_;
    TempDirectory folder_;
    std::optional<Subprocess> up_;
    std::uint16_t port_ = 0;
    std::string earlier_log_;
    std::map<Address, int> frozen_;
    std::size_t allowed_restarts_ = 0;
};

/// Fails the test if `errors` holds a sanitizer's report.
void expect_no_sanitizer_report(const std::string& errors);

}  // namespace ringside::test
