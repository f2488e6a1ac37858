#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "admin/cluster_readings.h"
#include "cli/as_text.h"
#include "cli/operator_commands.h"
#include "config/config_file.h"

namespace ringside {
namespace {

using admin::as_text;
using admin::Json;

std::string draw(const Json& view) {
    std::string screen = view["draining"] == true ? "DRAINING  " : "";
    if (view["fault"] != "") screen += view["fault"].get<std::string>() + '\n';
    screen += as_text(view["totals"], "  ") + "\nper second: " + as_text(view["per_second"], "  ") + '\n';
    for (const char* table : {"processes", "modes", "refusals"}) {
        if (!view[table].empty()) screen += '\n' + as_text(view[table]);
    }
    return screen;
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
    admin::HostReadings before = admin::read_host(host.run, config);
    const auto next_view = [&] {
        const admin::HostReadings now = admin::read_host(host.run, config);
        return admin::compare(std::exchange(before, now), now);
    };
    show_views(interval, rounds, json, next_view, draw);
}

void run_cluster_top(const std::string& directory, Millis interval, unsigned rounds, bool json,
                     const Catalog& catalog) {
    admin::ClusterReadings cluster{RunningHost{directory}, catalog};
    Json before = cluster.read();
    const auto next_view = [&] {
        const Json now = cluster.read();
        return admin::compare_clusters(std::exchange(before, now), now,
                                       std::chrono::duration<double>{interval}.count());
    };
    show_views(interval, rounds, json, next_view, [](const Json& view) { return as_text(view); });
}

}  // namespace ringside
