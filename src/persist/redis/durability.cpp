#include "persist/redis/durability.h"

#include <fmt/format.h>

#include <array>
#include <map>

namespace ringside {
namespace {

struct DurableSetting {
    std::string_view name;
    std::string_view value;
    /// Other values that start with this are safe too. Only room codes have a time to live.
    std::string_view safe_prefix = value;
};

constexpr std::array durable_settings{DurableSetting{"appendonly", "yes"},
                                      DurableSetting{"appendfsync", "always"},
                                      DurableSetting{"no-appendfsync-on-rewrite", "no"},
                                      DurableSetting{"maxmemory-policy", "noeviction", "volatile-"}};

}  // namespace

std::string_view info_field(std::string_view info, std::string_view name) {
    const std::string label = fmt::format("\n{}:", name);
    const std::size_t start = info.find(label);
    if (start == std::string_view::npos) return {};
    info.remove_prefix(start + label.size());
    return info.substr(0, info.find('\r'));
}

std::vector<std::string> durability_query() {
    std::vector<std::string> command{"CONFIG", "GET"};
    for (const DurableSetting& setting : durable_settings) command.emplace_back(setting.name);
    return command;
}

Durability judge_durability(std::string_view info, const redisReply& config) {
    std::map<std::string_view, std::string_view> values{
        {"maxmemory-policy", info_field(info, "maxmemory_policy")}};
    if (const std::string_view enabled = info_field(info, "aof_enabled"); !enabled.empty())
        values["appendonly"] = enabled == "0" ? "no" : "yes";
    for_each_field(config, [&](std::string_view name, std::string_view value) { values[name] = value; });

    std::vector<std::string> found;
    std::vector<std::string> fixes;
    std::vector<std::string> unknown;
    for (const DurableSetting& setting : durable_settings) {
        const std::string_view value = values[setting.name];
        if (value == setting.value || value.starts_with(setting.safe_prefix)) continue;
        std::vector<std::string>& list = value.empty() ? unknown : fixes;
        list.push_back(fmt::format("{} {}", setting.name, setting.value));
        if (!value.empty()) found.push_back(fmt::format("{} {}", setting.name, value));
    }
    Durability durability{.unknown = fmt::format("{}", fmt::join(unknown, ", "))};
    if (!found.empty()) {
        durability.risks = fmt::format("it can lose confirmed coins with {}. Set {} in its configuration.",
                                       fmt::join(found, ", "), fmt::join(fixes, ", "));
    }
    return durability;
}

}  // namespace ringside
