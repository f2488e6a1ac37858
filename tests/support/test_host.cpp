#include "support/test_host.h"

#include <gtest/gtest.h>
#include <hiredis/hiredis.h>

#include <csignal>
#include <iostream>
#include "support/paths.h"

namespace ringside::test {
namespace {

Json parse_report(const Outcome& outcome) {
    expect_no_sanitizer_report(outcome.errors);
    Json report = Json::parse(outcome.output, nullptr, false);
    if (!report.is_object()) throw Failure{"expected JSON, but got: " + outcome.output + outcome.errors};
    return report;
}

Json to_json(const redisReply& reply) {
    switch (reply.type) {
        case REDIS_REPLY_ERROR: throw Failure{std::string{"Redis answered: "} + reply.str};
        case REDIS_REPLY_NIL: return nullptr;
        case REDIS_REPLY_INTEGER: return reply.integer;
        case REDIS_REPLY_ARRAY: {
            Json elements = Json::array();
            for (std::size_t i = 0; i < reply.elements; ++i) elements.push_back(to_json(*reply.element[i]));
            return elements;
        }
        default: return std::string{reply.str, reply.len};
    }
}

std::size_t occurrences(const std::string& text, std::string_view part) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

void wait_until_ended(int pid) {
    if (!eventually([&] { return !is_running(pid); })) throw Failure{std::to_string(pid) + " still runs"};
}

}  // namespace

std::string standard_binary() { return built("ringside"); }

void expect_no_sanitizer_report(const std::string& errors) {
    if (occurrences(errors, "Sanitizer") + occurrences(errors, ": runtime error: ") > 0) {
        ADD_FAILURE() << "a sanitizer reported:\n" << errors;
    }
}

TestHost::TestHost(HostOptions options) {
    reconfigure(std::move(options));
    start();
}

TestHost::~TestHost() {
    try {
        if (up_) {
            for (const auto& [address, pid] : frozen_) ::kill(pid, SIGCONT);
            // Two signals cut the matches short. Unlike SIGKILL, they let each process check for leaks.
            up_->signal(SIGTERM);
            up_->signal(SIGINT);
            wait_for_exit();
        }
    } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
    }
    const std::string whole_log = log();
    up_.reset();
    remove_shared_memory();
    expect_no_sanitizer_report(whole_log);
    EXPECT_LE(occurrences(whole_log, "; restarting it"), allowed_restarts_) << "a process died unasked";
    if (testing::Test::HasFailure() || std::uncaught_exceptions() > 0) {
        std::cerr << "--- the host's log ---\n" << whole_log << "---\n";
    }
}

void TestHost::remove_shared_memory() const {
    std::error_code absent;
    const auto run_directory = std::filesystem::read_symlink(directory() / "run", absent);
    if (!absent) std::filesystem::remove_all(run_directory, absent);
}

void TestHost::reconfigure(HostOptions options) {
    options_ = std::move(options);
    folder_.write(config_file().filename(), options_.config);
}

void TestHost::start() {
    ensure(!up_);
    Arguments command{binary(), "up", "--dir", directory(), "--config", config_file()};
    command.insert(command.end(), {"--port", std::to_string(port_)});
    command.insert(command.end(), options_.flags.begin(), options_.flags.end());
    const std::string line = up_.emplace(command).read_line().value_or("");
    if (!line.starts_with("ready ")) {
        remove_shared_memory();
        throw Failure{"the host did not start:\n" + log()};
    }
    port_ = static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':', line.find(' ', 6)) + 1)));
}

Subprocess& TestHost::up() {
    if (!up_) throw Failure{"the host is stopped"};
    return *up_;
}

Outcome TestHost::wait_for_exit() {
    Outcome outcome = up().finish(2 * patience);
    earlier_log_ += outcome.errors;
    up_.reset();
    frozen_.clear();
    return outcome;
}

Outcome TestHost::stop() {
    up().signal(SIGTERM);
    return wait_for_exit();
}

void TestHost::crash() {
    const int parent = up().pid();
    std::ifstream list{"/proc/" + std::to_string(parent) + "/task/" + std::to_string(parent) + "/children"};
    const std::vector<int> children{std::istream_iterator<int>{list}, {}};
    up().signal(SIGKILL);
    wait_for_exit();
    for (const int child : children) wait_until_ended(child);
}

void TestHost::restart() {
    EXPECT_EQ(stop().status, 0);
    start();
}

std::string TestHost::log() const { return earlier_log_ + (up_ ? up_->errors() : ""); }

Outcome TestHost::run(const std::string& command, const Arguments& flags) const {
    Arguments arguments{binary(), command, "--dir", directory()};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return run_program(arguments);
}

Json TestHost::status() const { return parse_report(run("status", {"--json"})); }

Json TestHost::audit() const { return parse_report(run("audit", {"--json"})); }

Json TestHost::bots(const Arguments& flags, Duration within) const {
    Arguments arguments{binary(), "bots", "--connect", endpoint(), "--json"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return parse_report(run_program(arguments, within));
}

Json TestHost::redis(const Arguments& command) const {
    const std::string socket = std::filesystem::read_symlink(directory() / "run") / "redis.sock";
    const std::unique_ptr<redisContext, void (*)(redisContext*)> link{redisConnectUnix(socket.c_str()),
                                                                      redisFree};
    std::vector<const char*> words;
    std::vector<std::size_t> sizes;
    for (const std::string& word : command) {
        words.push_back(word.data());
        sizes.push_back(word.size());
    }
    const std::unique_ptr<void, void (*)(void*)> reply{
        redisCommandArgv(link.get(), static_cast<int>(words.size()), words.data(), sizes.data()),
        freeReplyObject};
    if (!reply) throw Failure{std::string{"cannot reach the host's Redis: "} + link->errstr};
    return to_json(*static_cast<const redisReply*>(reply.get()));
}

Json TestHost::process(Address address) const {
    const Json now = status();
    for (const Json& entry : now.at("processes")) {
        if (entry.at("role") == name_of(address.role) && entry.at("index") == address.index) return entry;
    }
    return nullptr;
}

int TestHost::pid(Address address) const {
    Json entry;
    const auto is_ready = [&] {
        entry = process(address);
        return !entry.is_null() && entry.at("ready") == true && is_running(entry.at("pid"));
    };
    if (!eventually(is_ready)) throw Failure{address.name() + " is not running"};
    return entry.at("pid");
}

void TestHost::end_with(Address address, int signal) {
    const int victim = pid(address);
    allow_restarts(1);
    frozen_.erase(address);
    ::kill(victim, signal);
    wait_until_ended(victim);
}

void TestHost::kill(Address address) { end_with(address, SIGKILL); }

void TestHost::freeze_until_replaced(Address address) { end_with(address, SIGSTOP); }

void TestHost::freeze(Address address) {
    const int victim = pid(address);
    frozen_[address] = victim;
    ::kill(victim, SIGSTOP);
}

void TestHost::thaw(Address address) {
    ::kill(frozen_.at(address), SIGCONT);
    frozen_.erase(address);
}

}  // namespace ringside::test
