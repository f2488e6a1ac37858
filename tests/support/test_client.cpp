#include "support/test_client.h"

#include <gtest/gtest.h>

#include <iostream>

namespace ringside::test {
namespace {

constexpr std::size_t transcript_line_limit = 300;

Arguments client_command(const TestHost& host, const Arguments& flags) {
    Arguments command{host.binary(), "client", "--connect", host.endpoint()};
    command.insert(command.end(), flags.begin(), flags.end());
    return command;
}

bool matches(const Json& event, std::string_view name, const Json& fields) {
    for (const auto& [key, value] : fields.items()) {
        if (!event.contains(key) || event.at(key) != value) return false;
    }
    return event.at("event") == name;
}

}  // namespace

TestClient::TestClient(const TestHost& host, const Arguments& flags)
    : process_(client_command(host, flags)) {}

TestClient::~TestClient() {
    const std::string errors = process_.errors();
    expect_no_sanitizer_report(errors);
    if (testing::Test::HasFailure() || std::uncaught_exceptions() > 0) {
        std::cerr << "--- client " << process_.pid() << " ---\n" << transcript_ << errors;
    }
}

void TestClient::send(const Json& command) {
    const std::string line = command.dump();
    transcript_ += "> " + line.substr(0, transcript_line_limit) + '\n';
    process_.write_line(line);
}

Json TestClient::take(std::string_view event, const Json& fields, Duration within) {
    const TimePoint deadline = Clock::now() + within;
    for (std::size_t at = 0;; ++at) {
        if (at == untaken_.size()) {
            const auto line = process_.read_line(deadline - Clock::now());
            if (!line) return nullptr;
            transcript_ += "< " + line->substr(0, transcript_line_limit) + '\n';
            untaken_.push_back(Json::parse(*line));
        }
        if (matches(untaken_[at], event, fields)) {
            Json found = std::move(untaken_[at]);
            untaken_.erase(untaken_.begin() + static_cast<std::ptrdiff_t>(at));
            return found;
        }
    }
}

Json TestClient::expect(std::string_view event, const Json& fields, Duration within) {
    Json found = take(event, fields, within);
    if (found.is_null()) throw Failure{"no event " + std::string{event} + " with " + fields.dump() + " came"};
    return found;
}

Json TestClient::login(const std::string& name) {
    send({{"op", "login"}, {"device", "the test device of " + name}});
    return expect("logged_in");
}

void TestClient::login_once_redis_is_back(const std::string& name) {
    const Json command{{"op", "login"}, {"device", "the test device of " + name}};
    send(command);
    const auto is_logged_in = [&] {
        if (!take("error", {{"code", "try_again"}}).is_null()) send(command);
        return !take("logged_in").is_null();
    };
    if (!eventually(is_logged_in)) throw Failure{"no login succeeded"};
}

Json TestClient::play(const std::string& mode) {
    send({{"op", "queue"}, {"mode", mode}});
    return expect("entered");
}

}  // namespace ringside::test
