#include <fmt/core.h>

#include <boost/lexical_cast/try_lexical_convert.hpp>

#include "admin/build.h"
#include "base/error.h"
#include "cli/as_text.h"
#include "cli/operator_commands.h"
#include "supervisor/host_commands.h"

namespace ringside::admin {
namespace {

/// CLI11 would read 010 as 8, and wrap -1 around.
template <class Number>
CLI::Validator decimal() {
    const auto respell = [](std::string& text) -> std::string {
        Number number{};
        if (!boost::conversion::try_lexical_convert(text, number) || (text.starts_with('-') && number > 0))
            return text + " is not a whole number in range";
        text = std::to_string(number);
        return {};
    };
    return {respell, ""};
}

std::string old_and_new(const Json& change) {
    const auto spell = [](const Json& value) { return value.is_null() ? "none" : value.dump(); };
    return fmt::format("{} -> {}", spell(change["old"]), spell(change["new"]));
}

std::string reload_report_as_text(const Json& report) {
    std::string text;
    for (const char* list : {"added", "removed"}) {
        for (const Json& mode : report[list])
            text += fmt::format("{} the mode {}\n", list, mode.get<std::string>());
    }
    for (const Json& change : report["changed"])
        text += fmt::format("changed {}: {}\n", change["key"].get<std::string>(), old_and_new(change));
    for (const Json& change : report["maps"])
        text += fmt::format("changed the map of {}: {}\n", change["mode"].get<std::string>(),
                            old_and_new(change));
    if (text.empty()) text = "no mode or map has changed\n";
    for (const Json& change : report["next_start"])
        text += fmt::format("waits for the next start: {}: {}\n", change["key"].get<std::string>(),
                            old_and_new(change));
    return text;
}

std::string upgrade_report_as_text(const Json& report) {
    std::string text;
    for (const Json& change : report["changes"]) text += change.get<std::string>() + '\n';
    return text + fmt::format("{} {} processes.\n",
                              report["dry_run"] == true ? "Nothing was changed. The upgrade would restart"
                                                        : "Restarted",
                              report["restarted"].dump());
}

class Steering : public std::enable_shared_from_this<Steering> {
public:
    Steering(const Catalog& catalog, std::function<int()>& chosen) : catalog_(catalog), chosen_(chosen) {}

    void add_to(CLI::App& app) {
        add_top(app);
        add_player(*app.add_subcommand("player", "Look up or change one player")->require_subcommand(1));
        CLI::App& rooms = *app.add_subcommand("rooms", "List, show or close rooms")->require_subcommand(1);
        add_cluster_flag(add(rooms, "list", "List the rooms and their players",
                             [this] { return ask("GET", of_cluster_ ? "/rooms?world=1" : "/rooms"); }));
        add(rooms, "show", "Show a match's players and its game's state",
            [this] { return ask("GET", "/room", {}, {{"id", text_}}); })
            .add_option("room", text_, "Its id")
            ->required();
        add(rooms, "close", "End a match, and refund its players",
            [this] { return ask("POST", "/closings", {{"room", text_}}); })
            .add_option("room", text_, "Its id")
            ->required();
        add(app, "announce", "Send a line of text to everyone online",
            [this] { return ask("POST", "/announcements", {{"text", text_}}); })
            .add_option("text", text_, "Up to 1,024 bytes")
            ->required();
        add_room_processes(*app.add_subcommand("room-process", "Add, drain or remove a room process")
                                ->require_subcommand(1));
        add_host(app);
        app.add_subcommand("describe",
                           "Print the versions, and the fields of saved structs, that an upgrade compares")
            ->callback([this] {
                chosen_ = [this] {
                    fmt::print("{}\n", Build::of(catalog_).to_json().dump());
                    return 0;
                };
            });
    }

private:
    CLI::App& add(
        CLI::App& parent, const std::string& name, const std::string& summary, std::function<Json()> action,
        std::string (*for_people)(const Json&) = [](const Json& result) { return as_text(result); }) {
        CLI::App& command = *parent.add_subcommand(name, summary);
        command.add_option("--dir", directory_, "The host's data directory")->required();
        command.add_flag("--json", json_, "Print JSON");
        return *command.callback([self = shared_from_this(), action = std::move(action), for_people] {
            self->chosen_ = [self, action, for_people] {
                const Json result = action();
                if (!result.is_null())
                    fmt::print("{}", self->json_ ? result.dump() + '\n' : for_people(result));
                return 0;
            };
        });
    }

    void add_cluster_flag(CLI::App& command) {
        command.add_flag("--world", of_cluster_, "Of every host in the cluster");
    }

    Json ask(const std::string& method, const std::string& path, const Json& body = {},
             const std::multimap<std::string, std::string>& query = {}) {
        return ask_host(RunningHost{directory_}.run, method, path, body, query);
    }

    std::string player_path(std::string_view rest = {}) {
        if (!id_)
            id_ = ask("GET", "/players", {},
                      {{name_.empty() ? "subject" : "name", name_.empty() ? subject_ : name_},
                       {"issuer", issuer_}})["player"]
                      .get<std::uint64_t>();
        return fmt::format("/players/{}{}", *id_, rest);
    }

    void add_player(CLI::App& player) {
        const auto add_step = [&](const std::string& name, const std::string& summary,
                                  std::function<Json()> action) -> CLI::App& {
            CLI::App& command = add(player, name, summary, std::move(action));
            CLI::App& who = *command.add_option_group("player", "Who it is")->require_option(1);
            who.add_option("--id", id_, "The player's id")->transform(decimal<std::uint64_t>());
            who.add_option("--name", name_, "The name that the player logs in with");
            who.add_option("--subject", subject_, "The subject of the player's JWT");
            command.add_option("--issuer", issuer_, "The NAME of the subject's [jwt.NAME]");
            return command;
        };
        add_step("show", "Show the wallet, rating, ticket, ban and saved data",
                 [this] { return ask("GET", player_path()); });
        CLI::App& ledger = add_step("ledger", "List changes to the wallet", [this] {
            return ask(
                "GET", player_path("/ledger"), {},
                {{"count", std::to_string(count_)}, {"from", std::to_string(from_.value_or(-count_))}});
        });
        ledger.add_option("--count", count_, "How many entries")->capture_default_str();
        ledger.add_option("--from", from_, "The first entry, from 0; by default, the latest are listed");
        CLI::App& grant = add_step("grant", "Give coins, or take them with a negative amount", [this] {
            return ask("POST", player_path("/grants"),
                       {{"amount", amount_}, {"reason", text_}, {"key", key_}});
        });
        grant.add_option("--amount", amount_, "Coins")->transform(decimal<Coins>())->required();
        grant.add_option("--reason", text_, "For the ledger")->required();
        grant.add_option("--key", key_, "Names this grant, such as a support case; a repeat has no effect")
            ->required();
        CLI::App& set = add_step("set", "Set one field of a game's saved data", [this] {
            return ask("POST", player_path("/saved"),
                       {{"game", game_}, {"field", key_}, {"value", text_}, {"version", data_version_}});
        });
        set.add_option("--game", game_, "The game's name")->required();
        set.add_option("--field", key_, "Its path, such as heroes.ann.level")->required();
        set.add_option("--value", text_, "As JSON")->required();
        set.add_option("--data-version", data_version_, "For data that has yet to be migrated: its version");
        add_step("kick", "Disconnect the player, and revoke their tokens",
                 [this] { return ask("POST", player_path("/kick"), Json::object()); });
        add_step("ban", "Kick the player, and refuse their logins",
                 [this] { return ask("POST", player_path("/ban"), {{"reason", text_}}); })
            .add_option("--reason", text_, "For other operators")
            ->required();
        add_step("unban", "Lift a ban", [this] { return ask("DELETE", player_path("/ban")); });
        add_step("export", "Print all that is stored of the player",
                 [this] { return ask("GET", player_path("/export")); });
        add_step("erase", "Delete the player for good", [this] { return ask("DELETE", player_path()); })
            .add_flag("--yes")
            ->description("Confirm that it cannot be undone")
            ->required();
    }

    CLI::Option* add_grace(CLI::App& command, const std::string& remark = {}) {
        return command
            .add_option("--seconds", seconds_,
                        "Refund the matches that still run after this long; by default they may end" + remark)
            ->check(CLI::Range(0, 30 * 86'400));
    }
    [[nodiscard]] Millis grace() const {
        return seconds_ ? Millis{std::chrono::seconds{*seconds_}} : no_time_limit;
    }

    void add_room_processes(CLI::App& parent) {
        const auto index_option = [this](CLI::App& command) {
            return command.add_option("index", index_, "Which one")
                ->check(CLI::Range(0U, max_room_servers - 1));
        };
        index_option(add(parent, "add", "Start one more, or end the drain of one",
                         [this] { return add_room_process(directory_, index_); }));
        CLI::App& drain = add(parent, "drain", "Send it no more players",
                              [this] { return drain_room_process(directory_, index_.value_or(0), grace()); });
        CLI::App& remove = add(parent, "remove", "Drain it, and stop it once it is empty", [this] {
            return remove_room_process(directory_, index_.value_or(0), grace());
        });
        for (CLI::App* command : {&drain, &remove}) {
            index_option(*command)->required();
            add_grace(*command);
        }
    }

    void add_host(CLI::App& app) {
        CLI::App& drain = add(app, "drain", "Start no new matches, and let the matches end", [this] {
            if (cancels_) return reopen_host(directory_);
            if (stopping_) return drain_host_for_stop(directory_, waits_, catalog_);
            return drain_host(directory_, grace(), waits_);
        });
        drain.add_flag("--stopping", stopping_, "Allow matches only timeouts.shutdown_s, as a stop does")
            ->envname("RINGSIDE_STOPPING")
            ->excludes(add_grace(drain));
        drain.add_flag("--wait", waits_, "Return when everything is stored");
        drain.add_flag("--cancel", cancels_, "Take tickets again");
        add(
            app, "reload", "Read the modes and maps again; running matches keep theirs",
            [this] { return reload_modes(directory_, text_, catalog_); }, reload_report_as_text)
            .add_option("--config", text_, "By default, the file that the host was started with");
        CLI::App& upgrade = add(
            app, "upgrade", "Restart each process onto a new binary; matches carry on",
            [this] {
                upgrade_.grace = grace();
                return upgrade_host(directory_, upgrade_);
            },
            upgrade_report_as_text);
        upgrade.add_flag("--dry-run", upgrade_.is_dry_run, "Say what would happen, and change nothing");
        upgrade.add_flag("--ignore-failures", upgrade_.ignores_failures,
                         "Do not go back if matches are aborted or hooks fail");
        upgrade.add_option("--binary", upgrade_.binary, "By default, this one")->check(CLI::ExistingFile);
        add_grace(upgrade, ". It matters only if matches must end on the old binary");
    }

    void add_top(CLI::App& app) {
        CLI::App& top = add(app, "top", "Watch a running host", [this] {
            const auto watch = of_cluster_ ? run_cluster_top : run_top;
            watch(directory_, std::chrono::round<Millis>(std::chrono::duration<double>{interval_}), rounds_,
                  json_, catalog_);
            return Json{};
        });
        add_cluster_flag(top);
        top.add_option("--interval", interval_, "Seconds between views")
            ->check(CLI::Range(0.05, 3600.0))
            ->capture_default_str();
        top.add_option("--count", rounds_, "Stop after this many views");
    }

    const Catalog& catalog_;
    std::function<int()>& chosen_;
    std::string directory_;
    bool json_ = false;
    bool of_cluster_ = false;
    std::optional<std::uint64_t> id_;
    std::string name_;
    std::string subject_;
    std::string issuer_;
    std::string text_;
    std::string key_;
    std::string game_;
    std::uint32_t data_version_ = 0;
    Coins amount_ = 0;
    int count_ = 20;
    std::optional<int> from_;
    std::optional<unsigned> index_;
    std::optional<unsigned> seconds_;
    bool waits_ = false;
    bool cancels_ = false;
    bool stopping_ = false;
    UpgradeOptions upgrade_;
    double interval_ = 1;
    unsigned rounds_ = 0;
};

}  // namespace
}  // namespace ringside::admin

void ringside::add_operator_commands(CLI::App& app, const Catalog& catalog, std::function<int()>& chosen) {
    std::make_shared<admin::Steering>(catalog, chosen)->add_to(app);
}
