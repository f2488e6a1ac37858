#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "admin/cluster_readings.h"
#include "admin/host_readings.h"
#include "cli/as_text.h"
#include "config/config_file.h"
#include "supervisor/host_commands.h"

namespace ringside::admin {
namespace {

Json in_millis(std::optional<double> seconds) { return seconds ? Json(*seconds * 1000) : Json{}; }

/// Rates and times cover what happened between the two.
Json compare(HostReadings before, const HostReadings& now) {
    const double seconds = std::chrono::duration<double>{now.at - before.at}.count();
    const auto rate = [&](std::uint64_t earlier, std::uint64_t later) {
        return static_cast<double>(later - std::min(earlier, later)) / seconds;
    };
    Json view{{"draining", now.is_draining},
              {"fault", now.fault},
              {"processes", Json::array()},
              {"modes", Json::array()},
              {"refusals", Json::array()}};
    for (const NamedGauge& named : named_gauges()) {
        if (named.only_rises()) {
            view["per_second"][named.name] = rate(before.sum(named.gauge), now.sum(named.gauge));
        } else {
            view["totals"][named.name] = now.sum(named.gauge);
        }
    }
    for (const auto& [address, process] : now.processes) {
        const ProcessReadings& earlier = before.processes[address];
        view["processes"].push_back(
            {{"process", address.name()},
             {"pid", process.pid},
             {"up", process.is_up},
             {"cpu_%", 100 * (process.cpu_s - (process.pid == earlier.pid ? earlier.cpu_s : 0)) / seconds},
             {"ring_%", 100 * process.ring_fill},
             {"tick_p99_ms", in_millis(process.tick_time.quantile_s(0.99, earlier.tick_time))},
             {"redis_p99_ms", in_millis(process.redis_time.quantile_s(0.99, earlier.redis_time))}});
    }
    for (const auto& [name, mode] : now.modes) {
        const Times& earlier = before.modes[name].wait_time;
        view["modes"].push_back({{"mode", name},
                                 {"waiting", mode.waiting},
                                 {"seated/s", rate(earlier.count(), mode.wait_time.count())},
                                 {"wait_p50_ms", in_millis(mode.wait_time.quantile_s(0.5, earlier))},
                                 {"wait_p99_ms", in_millis(mode.wait_time.quantile_s(0.99, earlier))}});
    }
    for (const auto& [reason, count] : now.refusals) {
        if (count != 0)
            view["refusals"].push_back({{"refused", reason},
                                        {"total", count},
                                        {"per_second", rate(before.refusals[reason], count)}});
    }
    return view;
}

std::string draw(const Json& view) {
    std::string screen = view["draining"] == true ? "DRAINING  " : "";
    if (view["fault"] != "") screen += view["fault"].get<std::string>() + '\n';
    screen += as_text(view["totals"], "  ") + "\nper second: " + as_text(view["per_second"], "  ") + '\n';
    for (const char* table : {"processes", "modes", "refusals"}) {
        if (!view[table].empty()) screen += '\n' + as_text(view[table]);
    }
    return screen;
}

/// Counters become rates. Hosts report twice a second by default, so those of a shorter interval jump about.
Json compare_worlds(const Json& before, Json now, double seconds) {
    const auto make_rates = [seconds](const Json& earlier, Json& figures) {
        for (const NamedGauge& named : named_gauges()) {
            if (!named.only_rises()) continue;
            const double count = figures.value(named.name, 0.0);
            figures.erase(named.name);
            figures[fmt::format("{}/s", named.name)] =
                std::max(count - earlier.value(named.name, count), 0.0) / seconds;
        }
    };
    make_rates(before, now);
    for (Json& host : now["hosts"]) {
        const auto earlier = std::ranges::find_if(
            before["hosts"], [&](const Json& other) { return other["host"] == host["host"]; });
        make_rates(earlier != before["hosts"].end() ? *earlier : Json::object(), host);
    }
    return now;
}

void show_views(Millis interval, unsigned rounds, bool json, const std::function<Json()>& next_view,
                const std::function<std::string(const Json&)>& draw_view) {
    const bool redraws = !json && ::isatty(STDOUT_FILENO) == 1;
    for (unsigned round = 0; rounds == 0 || round < rounds; ++round) {
        std::this_thread::sleep_for(interval);
        const Json view = next_view();
        fmt::print("{}{}\n", redraws ? "\033[H\033[J" : "", json ? view.dump() : draw_view(view));
        if (std::fflush(stdout) != 0) return;
    }
}

}  // namespace

void run_top(const std::string& directory, Millis interval, unsigned rounds, bool json,
             const Catalog& catalog) {
    const RunningHost host{directory};
    const Config config = read_config(published_config(host.run), catalog);
    HostReadings before = read_host(host.run, config);
    const auto next_view = [&] {
        const HostReadings now = read_host(host.run, config);
        return compare(std::exchange(before, now), now);
    };
    show_views(interval, rounds, json, next_view, draw);
}

void run_cluster_top(const std::string& directory, Millis interval, unsigned rounds, bool json,
                     const Catalog& catalog) {
    ClusterReadings world{RunningHost{directory}, catalog};
    Json before = world.read();
    const auto next_view = [&] {
        const Json now = world.read();
        return compare_worlds(std::exchange(before, now), now,
                              std::chrono::duration<double>{interval}.count());
    };
    show_views(interval, rounds, json, next_view, [](const Json& view) { return as_text(view); });
}

}  // namespace ringside::admin
