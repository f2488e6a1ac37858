#include <fmt/format.h>

#include "admin/host_readings.h"

namespace ringside::admin {
namespace {

/// Label values are names from the configuration and the code, which need no escaping.
class Exposition {
public:
    void family(std::string_view name, std::string_view type, std::string_view help) {
        name_ = fmt::format("ringside_{}", name);
        text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, type);
    }

    void sample(std::string_view labels, auto value, std::string_view suffix = {}) {
        text += fmt::format("{}{}{{{}}} {}\n", name_, suffix, labels, value);
    }

    void histogram(std::string_view labels, const Times& times) {
        std::uint64_t below = 0;
        for (std::size_t bucket = 0; bucket + 1 < times.buckets.size(); ++bucket) {
            below += times.buckets.at(bucket);
            sample(fmt::format(R"({},le="{}")", labels, Times::bound_s(bucket)), below, "_bucket");
        }
        sample(fmt::format(R"({},le="+Inf")", labels), times.count(), "_bucket");
        sample(labels, times.total_s, "_sum");
        sample(labels, times.count(), "_count");
    }

    std::string text;

private:
    std::string name_;
};

std::string label(std::string_view name, std::string_view value) {
    return fmt::format(R"({}="{}")", name, value);
}

}  // namespace

std::string as_prometheus(const HostReadings& host) {
    Exposition out;
    const auto by_process = [&](std::optional<Role> role, const auto& write) {
        for (const auto& [address, process] : host.processes) {
            if (role.value_or(address.role) == address.role) write(label("process", address.name()), process);
        }
    };
    out.family("draining", "gauge", "1 while the host takes no tickets.");
    out.sample({}, host.is_draining ? 1 : 0);
    out.family("redis_fault", "gauge", "1 for the reason why the services cannot write to Redis.");
    for (const RedisFaultText& fault : redis_faults)
        out.sample(label("reason", fault.name), host.redis == fault.state ? 1 : 0);
    out.family("process_up", "gauge", "1 for a process that is serving.");
    by_process({},
               [&](const auto& labels, const auto& process) { out.sample(labels, process.is_up ? 1 : 0); });
    out.family("process_starts_total", "counter", "Times that the process has started.");
    by_process({}, [&](const auto& labels, const auto& process) { out.sample(labels, process.starts); });
    out.family("process_cpu_seconds_total", "counter", "CPU time since it last started.");
    by_process({}, [&](const auto& labels, const auto& process) { out.sample(labels, process.cpu_s); });
    out.family("ring_fill_ratio", "gauge", "How much of the process's fullest incoming ring is unread.");
    by_process({}, [&](const auto& labels, const auto& process) { out.sample(labels, process.ring_fill); });
    for (const NamedGauge& named : named_gauges()) {
        out.family(fmt::format("{}{}", named.name, named.only_rises() ? "_total" : ""),
                   named.only_rises() ? "counter" : "gauge", named.help);
        by_process(named.owner, [&](const auto& labels, const auto& process) {
            out.sample(labels, process.gauges.at(named.gauge));
        });
    }
    out.family("tick_seconds", "histogram", "The time of one room's tick.");
    by_process(Role::room,
               [&](const auto& labels, const auto& process) { out.histogram(labels, process.tick_time); });
    out.family("redis_seconds", "histogram", "The time until Redis answers, for a sample of commands.");
    by_process(Role::logic,
               [&](const auto& labels, const auto& process) { out.histogram(labels, process.redis_time); });
    out.family("refusals_total", "counter", "Frames, requests and connections that were refused or dropped.");
    for (const auto& [reason, count] : host.refusals) out.sample(label("reason", reason), count);
    out.family("waiting_players", "gauge", "Players whose tickets are with the matcher.");
    for (const auto& [name, mode] : host.modes) out.sample(label("mode", name), mode.waiting);
    out.family("wait_seconds", "histogram", "The time from queueing to a seat.");
    for (const auto& [name, mode] : host.modes) out.histogram(label("mode", name), mode.wait_time);
    return out.text;
}

}  // namespace ringside::admin
