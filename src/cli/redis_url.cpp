#include "cli/redis_url.h"

#include <fmt/core.h>
#include <sys/un.h>

#include <charconv>

#include "base/error.h"
#include "cli/text.h"

namespace ringside {
namespace {

constexpr auto npos = std::string_view::npos;

[[noreturn]] void refuse(std::string_view fault) {
    throw Failure{
        fmt::format("{}. Write redis://[user:password@]host[:port][/database] or unix://path", fault)};
}

template <class Number>
Number parse_number(std::string_view text, std::string_view fault, int base = 10) {
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
    if (error != std::errc{} || end != text.end()) refuse(fault);
    return number;
}

std::string percent_decoded(std::string_view text) {
    constexpr std::string_view fault = "a % in the user or password must be written %25";
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '%') {
            plain += text[at];
            continue;
        }
        if (at + 2 >= text.size()) refuse(fault);
        plain += static_cast<char>(parse_number<std::uint8_t>(text.substr(at + 1, 2), fault, 16));
        at += 2;
    }
    return plain;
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
    // As in redis-cli, a lone word is the password.
    const std::size_t colon = text.find(':');
    if (colon != npos) endpoint.user = percent_decoded(text.substr(0, colon));
    endpoint.password = percent_decoded(colon == npos ? text : text.substr(colon + 1));
}

void read_host_and_port(std::string_view text, RedisEndpoint& endpoint) {
    if (const std::size_t colon = text.rfind(':'); colon != npos && !text.ends_with(']')) {
        constexpr std::string_view fault = "the port must be from 1 to 65535";
        endpoint.port = parse_number<std::uint16_t>(text.substr(colon + 1), fault);
        if (endpoint.port == 0) refuse(fault);
        text = text.substr(0, colon);
    }
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    endpoint.host = bracketed ? text.substr(1, text.size() - 2) : text;
    if (endpoint.host.empty() || !is_plain(endpoint.host, bracketed ? ":." : "-._")) {
        refuse("the host is missing or malformed");
    }
}

}  // namespace

RedisEndpoint parse_redis_url(std::string_view url, const std::filesystem::path& folder) {
    const std::size_t scheme_end = url.find("://");
    if (scheme_end == npos) refuse("the scheme is missing");
    const std::string scheme = lower_case(url.substr(0, scheme_end));
    std::string_view rest = url.substr(scheme_end + 3);

    RedisEndpoint endpoint;
    if (scheme == "unix") {
        if (rest.empty()) refuse("the socket's path is missing");
        endpoint.unix_socket = (folder / rest).lexically_normal();
        check_socket_path(endpoint.unix_socket);
        return endpoint;
    }
    if (scheme != "redis") refuse(scheme == "rediss" ? "TLS to Redis is not supported" : "unknown scheme");

    if (const std::size_t at = rest.rfind('@'); at != npos) {
        read_credentials(rest.substr(0, at), endpoint);
        rest.remove_prefix(at + 1);
    }
    const std::size_t slash = rest.find('/');
    if (slash != npos && slash + 1 < rest.size()) {
        endpoint.database = parse_number<unsigned>(rest.substr(slash + 1), "the database must be a number");
    }
    read_host_and_port(rest.substr(0, slash), endpoint);
    return endpoint;
}

std::string redis_url(const RedisEndpoint& endpoint, Secrets secrets) {
    if (!endpoint.unix_socket.empty()) return "unix://" + endpoint.unix_socket;
    std::string url = "redis://";
    if (!endpoint.user.empty() || !endpoint.password.empty()) {
        url += fmt::format("{}:{}@", percent_encoded(endpoint.user),
                           secrets == Secrets::shown ? percent_encoded(endpoint.password) : "***");
    }
    url += host_and_port(endpoint.host, endpoint.port);
    return endpoint.database == 0 ? url : fmt::format("{}/{}", url, endpoint.database);
}

void check_socket_path(const std::string& path) {
    constexpr std::size_t longest = sizeof(sockaddr_un::sun_path) - 1;
    if (path.size() <= longest) return;
    throw Failure{
        fmt::format("the socket path {} is longer than {} bytes. Use a shorter one", path, longest)};
}

}  // namespace ringside
