#include "config/redis_url.h"

#include <fmt/core.h>
#include <sys/un.h>

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace ringside {
namespace {

constexpr auto npos = std::string_view::npos;

using Kind = RedisEndpoint::Kind;
/// In the order of Kind.
constexpr std::array<std::string_view, 3> scheme_endings{"", "+sentinel", "+cluster"};

[[noreturn]] void refuse(std::string_view fault) {
    throw Failure{fmt::format(
        "{}. Write redis://[user:password@]host[:port][/database], unix://path, "
        "redis+sentinel://[user:password@]host[:port],.../name[/database] or "
        "redis+cluster://[user:password@]host[:port],... For TLS, start with rediss in place of redis",
        fault)};
}

template <class Value>
Value required(std::optional<Value> value, std::string_view fault) {
    if (!value) refuse(fault);
    return *value;
}

std::string percent_encoded(std::string_view text) {
    std::string encoded;
    for (const char letter : text) {
        encoded += is_plain({&letter, 1}, "-._~") ? std::string(1, letter)
                                                  : fmt::format("%{:02X}", static_cast<std::uint8_t>(letter));
    }
    return encoded;
}

void read_credentials(std::string_view text, RedisEndpoint& endpoint) {
    constexpr std::string_view fault = "a % in the user or password must be written %25";
    // As in redis-cli, text without a colon is the password.
    const std::size_t colon = text.find(':');
    if (colon != npos) endpoint.user = required(percent_decoded(text.substr(0, colon)), fault);
    endpoint.password = required(percent_decoded(colon == npos ? text : text.substr(colon + 1)), fault);
}

RedisEndpoint::Server read_server(std::string_view text, std::uint16_t usual_port) {
    RedisEndpoint::Server server{.port = usual_port};
    if (const std::size_t colon = text.rfind(':'); colon != npos && !text.ends_with(']')) {
        constexpr std::string_view fault = "the port must be from 1 to 65535";
        server.port = required(parse_number<std::uint16_t>(text.substr(colon + 1)), fault);
        if (server.port == 0) refuse(fault);
        text = text.substr(0, colon);
    }
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    server.host = bracketed ? text.substr(1, text.size() - 2) : text;
    if (server.host.empty() || !is_plain(server.host, bracketed ? ":." : "-._")) {
        refuse("the host is missing or malformed");
    }
    return server;
}

void read_servers(std::string_view text, RedisEndpoint& endpoint) {
    constexpr std::uint16_t sentinel_port = 26379;
    std::vector<std::string> servers;
    boost::algorithm::split(servers, text, [](char letter) { return letter == ','; });
    for (const std::string& server : servers)
        endpoint.seeds.push_back(
            read_server(boost::algorithm::trim_copy(server),
                        endpoint.kind == Kind::sentinel ? sentinel_port : endpoint.port));
    if (endpoint.kind != Kind::single) return;
    if (servers.size() > 1) refuse("only Sentinel and Cluster take several hosts");
    endpoint.host = endpoint.seeds[0].host;
    endpoint.port = endpoint.seeds[0].port;
    endpoint.seeds.clear();
}

/// What follows the hosts and their slash.
void read_path(std::string_view path, RedisEndpoint& endpoint) {
    if (endpoint.kind == Kind::sentinel) {
        endpoint.service = path.substr(0, path.find('/'));
        if (endpoint.service.empty() || !is_plain(endpoint.service, "-._"))
            refuse("the name that the Sentinels give the primary is missing or malformed");
        path.remove_prefix(std::min(endpoint.service.size() + 1, path.size()));
    }
    if (!path.empty())
        endpoint.database = required(parse_number<unsigned>(path), "the database must be a number");
    if (endpoint.kind == Kind::cluster && endpoint.database != 0) refuse("a Cluster has only database 0");
}

}  // namespace

RedisEndpoint parse_redis_url(std::string_view url, const std::filesystem::path& folder) {
    const std::size_t scheme_end = url.find("://");
    if (scheme_end == npos) refuse("the scheme is missing");
    const std::string scheme = lower_case(url.substr(0, scheme_end));
    std::string_view rest = url.substr(scheme_end + 3);

    RedisEndpoint endpoint{.may_have_replicas = true};
    if (scheme == "unix") {
        if (rest.empty()) refuse("the socket's path is missing");
        endpoint.unix_socket = (folder / rest).lexically_normal();
        check_socket_path(endpoint.unix_socket);
        return endpoint;
    }
    const std::string_view protocol = std::string_view{scheme}.substr(0, scheme.find('+'));
    const auto* const ending = std::ranges::find(scheme_endings, scheme.substr(protocol.size()));
    endpoint.uses_tls = protocol == "rediss";
    if ((protocol != "redis" && !endpoint.uses_tls) || ending == scheme_endings.end())
        refuse("unknown scheme");
    endpoint.kind = static_cast<Kind>(ending - scheme_endings.begin());

    if (const std::size_t at = rest.rfind('@'); at != npos) {
        read_credentials(rest.substr(0, at), endpoint);
        rest.remove_prefix(at + 1);
    }
    const std::size_t slash = rest.find('/');
    read_path(slash != npos ? rest.substr(slash + 1) : std::string_view{}, endpoint);
    read_servers(rest.substr(0, slash), endpoint);
    return endpoint;
}

std::string redis_url(const RedisEndpoint& endpoint, Secrets secrets) {
    if (!endpoint.unix_socket.empty()) return "unix://" + endpoint.unix_socket;
    std::string url =
        fmt::format("{}{}://", endpoint.uses_tls ? "rediss" : "redis", scheme_endings.at(raw(endpoint.kind)));
    if (!endpoint.user.empty() || !endpoint.password.empty()) {
        const bool hides = secrets == Secrets::hidden && !endpoint.password.empty();
        url += fmt::format("{}:{}@", percent_encoded(endpoint.user),
                           hides ? "***" : percent_encoded(endpoint.password));
    }
    if (endpoint.kind == Kind::single) url += host_and_port(endpoint.host, endpoint.port);
    for (const RedisEndpoint::Server& seed : endpoint.seeds)
        url += (&seed == endpoint.seeds.data() ? "" : ",") + host_and_port(seed.host, seed.port);
    if (endpoint.kind == Kind::sentinel) url += '/' + endpoint.service;
    return endpoint.database == 0 ? url : fmt::format("{}/{}", url, endpoint.database);
}

void check_socket_path(const std::string& path) {
    constexpr std::size_t longest = sizeof(sockaddr_un::sun_path) - 1;
    if (path.size() <= longest) return;
    throw Failure{
        fmt::format("the socket path {} is longer than {} bytes. Use a shorter one", path, longest)};
}

}  // namespace ringside
