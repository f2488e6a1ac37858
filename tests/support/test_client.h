#pragma once

#include <deque>

#include "support/test_host.h"

namespace ringside::test {

/// One player, through a real `ringside client`. It prints what it heard when the test has failed.
class TestClient {
public:
    /// `flags` go to `ringside client`, such as {"--manual-enter"}.
    explicit TestClient(const TestHost& host, const Arguments& flags = {});
    TestClient(const TestClient&) = delete;
    TestClient& operator=(const TestClient&) = delete;
    ~TestClient();

    void send(const Json& command);

    /// Takes the oldest event of this name that has all of `fields`, and throws if none comes in time.
    /// Other events stay for later calls.
    Json expect(std::string_view event, const Json& fields = Json::object(), Duration within = patience);
    /// As `expect`, but null if none comes. With no time given, it looks only at what has arrived.
    Json take(std::string_view event, const Json& fields = Json::object(), Duration within = {});

    /// Logs in with a device id made from `name`, and returns the `logged_in` event.
    Json login(const std::string& name);
    /// Repeats a login that is refused with `try_again`, as an app does.
    void login_once_redis_is_back(const std::string& name);
    /// Queues, and returns the `entered` event.
    Json play(const std::string& mode);

    Subprocess& process() { return process_; }

private:
    Subprocess process_;
    std::deque<Json> untaken_;
    std::string transcript_;
};

}  // namespace ringside::test
