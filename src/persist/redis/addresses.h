#pragma once

#include <future>
#include <tl/expected.hpp>

#include "config/config.h"

namespace ringside {

struct ServerAddress {
    /// As the configuration, a Sentinel or the Cluster names it. A certificate must be for this name.
    RedisEndpoint::Server server;
    std::string numeric;

    bool operator==(const ServerAddress&) const = default;
};

/// The present addresses of some servers. Each name is looked up on a thread of its own, so a slow name
/// server holds up neither the loop nor the other names. A name that stops resolving keeps its last
/// addresses.
class ServerAddresses {
public:
    explicit ServerAddresses(const std::vector<RedisEndpoint::Server>& servers = {});

    /// Takes the answers that have come, and looks up again each name whose answer is older than `max_age`.
    /// Never blocks. Returns when it next needs calling.
    TimePoint refresh(TimePoint now, Duration max_age);

    [[nodiscard]] const std::vector<ServerAddress>& all() const { return all_; }
    /// Some name has had neither an answer nor an error yet.
    [[nodiscard]] bool awaits_first_answer() const;
    /// The text of the latest lookup's error.
    [[nodiscard]] const std::string& error() const { return error_; }

private:
    using Answer = tl::expected<std::vector<std::string>, std::string>;

    struct Name {
        RedisEndpoint::Server server;
        std::vector<std::string> addresses;
        bool is_numeric = false;
        std::optional<TimePoint> answered_at;
        /// Valid while a lookup is under way.
        std::future<Answer> lookup;
    };

    static Answer resolve(const std::string& host, int flags);
    static std::future<Answer> start_lookup(const std::string& host);
    void adopt(Name& name, Answer answer, TimePoint now);

    std::vector<Name> names_;
    std::vector<ServerAddress> all_;
    std::string error_;
};

}  // namespace ringside
