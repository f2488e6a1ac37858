#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "admin/cluster_readings.h"
#include "admin/host_readings.h"
#include "base/error.h"
#include "cli/as_text.h"
#include "config/config_file.h"
#include "persist/audit/audit.h"
#include "process/host_state.h"
#include "supervisor/commands.h"

namespace ringside {
namespace {

using Json = nlohmann::ordered_json;

using ShownGauge = admin::NamedGauge;

const auto shown_gauges = admin::named_gauges().first(raw(Gauge::logins));

Json status_of(const RunningHost& host) {
    const RestartCounts restarts{host.run};
    Json status{{"processes", Json::array()}};
    for (const Address process : host.live) {
        const ProcessEntry& entry = host.host_status.entry(process);
        // It may have died just now, and a script that signals pid 0 hits its own process group.
        const int pid = entry.pid;
        if (pid == 0) continue;
        Json row{{"role", name_of(process.role)},
                 {"index", process.index},
                 {"pid", pid},
                 {"restarts", restarts.of(process, host.host_status)},
                 {"ready", entry.is_ready()}};
        for (const ShownGauge& shown : shown_gauges) {
            if (shown.owner == process.role) row[shown.name] = entry.gauges.get(shown.gauge);
        }
        status["processes"].push_back(std::move(row));
    }
    for (const ShownGauge& shown : shown_gauges)
        status[shown.name] = sum_of(shown.gauge, host.live, host.host_status);
    return status;
}

std::string gauges_in(const Json& values) {
    std::string text;
    for (const ShownGauge& shown : shown_gauges) {
        if (values.contains(shown.name))
            text += fmt::format("  {}={}", shown.name, values[shown.name].dump());
    }
    return text;
}

void print_for_people(const Json& status) {
    constexpr std::string_view columns = "{:<9}{:>9}{:>10}{:>10}{}\n";
    fmt::print(columns, "process", "pid", "restarts", "state", "");
    for (const Json& row : status["processes"]) {
        fmt::print(columns, row["role"].get<std::string>() + '-' + row["index"].dump(), row["pid"].dump(),
                   row["restarts"].dump(), row["ready"] == true ? "ready" : "starting", gauges_in(row));
    }
    fmt::print("\ntotal{}\n", gauges_in(status));
}

}  // namespace

int run_status(const std::string& directory, bool json) {
    const Json status = status_of(RunningHost{directory});
    if (json) {
        fmt::print("{}\n", status.dump());
    } else {
        print_for_people(status);
    }
    return 0;
}

int run_cluster_status(const std::string& directory, bool json, const Catalog& catalog) {
    Json world = admin::ClusterReadings{RunningHost{directory}, catalog}.read();
    for (const ShownGauge& counter : admin::named_gauges().subspan(shown_gauges.size())) {
        world.erase(counter.name);
        for (Json& host : world["hosts"]) host.erase(counter.name);
    }
    fmt::print("{}", json ? world.dump() + '\n' : admin::as_text(world));
    return 0;
}

int run_audit(const std::string& directory, bool json, const Catalog& catalog) {
    const RunningHost host{directory};
    const AuditReport report = audit(redis_of(read_config(published_config(host.run), catalog), host.run),
                                     host.host_status.clock_offset());
    if (json) {
        const Json fields{{"players", report.players},           {"coins", report.coins},
                          {"open_escrows", report.open_escrows}, {"kept_changes", report.kept_changes},
                          {"mismatches", report.mismatches},     {"findings", report.findings}};
        fmt::print("{}\n", fields.dump(-1, ' ', false, Json::error_handler_t::replace));
    } else {
        fmt::print("{} players, {} coins, {} open escrows, {} mismatches\n", report.players, report.coins,
                   report.open_escrows, report.mismatches);
        if (report.kept_changes != 0)
            fmt::print("{} players have changes from matches that wait for a fixed binary\n",
                       report.kept_changes);
        for (const std::string& finding : report.findings) fmt::print("  {}\n", finding);
    }
    if (report.mismatches == 0) return 0;
    std::fflush(stdout);
    throw Failure{fmt::format("the audit found mismatches: {}. See its findings", report.mismatches)};
}

}  // namespace ringside
