#include "admin/admin_server.h"

#include <httplib.h>
#include <sodium.h>

#include <list>

#include "admin/host_readings.h"
#include "admin/players.h"
#include "admin/stored_rooms.h"
#include "base/display_text.h"
#include "base/log.h"
#include "net/origin.h"
#include "persist/stores/cluster_store.h"
#include "process/host_state.h"

namespace ringside::admin {
namespace {

using httplib::Request;
using httplib::Response;

constexpr std::size_t least_key_bytes = 32;
constexpr std::size_t max_body_bytes = std::size_t{16} * 1024;
constexpr std::size_t max_announcement_bytes = 1024;
constexpr std::size_t threads_per_server = 4;
constexpr Duration checkpoint_timeout = 2s;

void answer(Response& response, int status, const Json& body) {
    response.status = status;
    response.set_content(body.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n',
                         "application/json");
}

httplib::Server::Handler as_json(std::function<Json(const Request&)> handle) {
    return [handle = std::move(handle)](const Request& request, Response& response) {
        try {
            answer(response, 200, handle(request));
        } catch (const Refusal& refusal) {
            answer(response, refusal.status, {{"error", refusal.what()}});
        } catch (const NoSuchPlayer& missing) {
            answer(response, 404, {{"error", missing.what()}});
        } catch (const std::exception& error) {
            answer(response, 503, {{"error", error.what()}});
        }
    };
}

template <class Value>
Value body_field(const Request& request, const char* name) {
    const Json body = Json::parse(request.body, nullptr, false);
    constexpr bool is_text = std::is_same_v<Value, std::string>;
    if (!body.is_object() || !body.contains(name) ||
        !(is_text ? body[name].is_string() : body[name].is_number_integer()) ||
        (!is_text && body[name].is_number_unsigned() && body[name].get<std::uint64_t>() > max_coins)) {
        throw Refusal{400, fmt::format("the body must be a JSON object with \"{}\", as {}", name,
                                       is_text ? "a string" : "a whole number")};
    }
    return body[name];
}

std::int64_t number_parameter(const Request& request, const char* name, std::int64_t otherwise) {
    const auto number = request.has_param(name) ? parse_number<std::int32_t>(request.get_param_value(name))
                                                : std::optional{static_cast<std::int32_t>(otherwise)};
    if (!number) throw Refusal{400, fmt::format("{} must be a whole number", name)};
    return *number;
}

/// One listener and its threads.
class Listener {
public:
    Listener() {
        server.new_task_queue = [] { return new httplib::ThreadPool{threads_per_server}; };
        server.set_payload_max_length(max_body_bytes);
        // An idle connection would hold a thread, and delay a restart.
        server.set_keep_alive_max_count(1);
        server.set_keep_alive_timeout(1);
        server.set_read_timeout(2s);
        server.set_socket_options([](int socket) {
            const int on = 1;
            ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
        });
    }
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener() {
        thread_.request_stop();
        // A server that has not begun to run would miss the stop.
        while (thread_.joinable() && !has_ended_ && !server.is_running()) std::this_thread::yield();
        server.stop();
    }

    /// Returns false if the port is taken. It then keeps trying in the background.
    bool start(const std::string& address, int port) {
        const bool is_bound_at_once = server.bind_to_port(address, port);
        if (!is_bound_at_once)
            log::error("cannot listen on {} port {}. Free that port, or choose another", address, port);
        thread_ = std::jthread{[this, address, port, is_bound_at_once](const std::stop_token& stop) {
            bool is_bound = is_bound_at_once;
            while (!is_bound && !stop.stop_requested()) {
                std::this_thread::sleep_for(100ms);
                // Later versions of the library refuse every bind after a failed one, until they are stopped.
                server.stop();
                is_bound = server.bind_to_port(address, port);
            }
            if (is_bound) server.listen_after_bind();
            has_ended_ = true;
        }};
        return is_bound_at_once;
    }

    httplib::Server server;

private:
    std::atomic<bool> has_ended_ = false;
    std::jthread thread_;
};

class Servers {
public:
    Servers(const Launch& launch, HostLink& host) : launch_(launch), host_(host) {
        Listener& local = listeners_.emplace_back();
        add_backend_routes(local.server, "the operator");
        add_operator_routes(local.server);
        local.server.set_address_family(AF_UNIX);
        std::filesystem::remove(admin_socket(launch.run));
        local.start(admin_socket(launch.run), 1);
        if (launch.config.metrics.port != 0) serve_metrics(listeners_.emplace_back());
        try {
            if (launch.config.api.port != 0)
                serve_api(listeners_.emplace_back(), read_api_key(launch.config.api));
        } catch (const Failure& failure) {
            log::error("the API is off: {}", failure.what());
        }
    }
    Servers(const Servers&) = delete;
    Servers& operator=(const Servers&) = delete;
    /// The listeners join their threads, so none of those may go on waiting for the loop.
    ~Servers() { host_.stop(); }

private:
    static httplib::Server::Handler on_player(std::function<Json(PlayerId, const Request&)> handle) {
        return as_json([handle = std::move(handle)](const Request& request) {
            return handle(PlayerId{parse_number<std::uint64_t>(request.matches[1].str()).value_or(0)},
                          request);
        });
    }

    void add_backend_routes(httplib::Server& server, const std::string& who) {
        server.Get("/players", as_json([this](const Request& request) {
                       if (request.has_param("name"))
                           return players_.show(players_.by_name(request.get_param_value("name")));
                       if (!request.has_param("subject")) throw Refusal{400, "give a name or a subject"};
                       return players_.show(players_.by_subject(request.get_param_value("subject"),
                                                                request.get_param_value("issuer")));
                   }));
        server.Get(R"(/players/(\d{1,20}))",
                   on_player([this](PlayerId player, const Request&) { return players_.show(player); }));
        server.Get(R"(/players/(\d{1,20})/ledger)",
                   on_player([this](PlayerId player, const Request& request) {
                       const std::int64_t count = number_parameter(request, "count", 20);
                       return players_.ledger(player, number_parameter(request, "from", -count), count);
                   }));
        server.Post(
            R"(/players/(\d{1,20})/grants)", on_player([this, who](PlayerId player, const Request& request) {
                const auto amount = body_field<Coins>(request, "amount");
                const auto reason = body_field<std::string>(request, "reason");
                const auto key = body_field<std::string>(request, "key");
                Json granted = players_.grant(player, amount, reason, key);
                log::record({player},
                            fmt::format("{} {} {} coins under the key {}: {}", who,
                                        granted["repeated"] == true ? "again asked to grant" : "granted",
                                        amount, key, reason));
                return granted;
            }));
        server.Post(R"(/players/(\d{1,20})/ban)",
                    on_player([this, who](PlayerId player, const Request& request) {
                        const auto reason = body_field<std::string>(request, "reason");
                        players_.ban(player, reason);
                        log::record({player}, fmt::format("{} banned the player: {}", who, reason));
                        return players_.show(player);
                    }));
        server.Delete(R"(/players/(\d{1,20})/ban)", on_player([this, who](PlayerId player, const Request&) {
                          players_.unban(player);
                          log::record({player}, who + " lifted the ban");
                          return players_.show(player);
                      }));
    }

    std::vector<RoomSummary> list_rooms(bool of_cluster) {
        if (!of_cluster || !launch_.config.is_in_cluster()) return host_.list_rooms();
        const std::vector<std::string> names_and_entries = host_.ask_redis(hosts_command());
        std::set<std::string> names;
        for (std::size_t at = 0; at < names_and_entries.size(); at += 2) names.insert(names_and_entries[at]);
        return host_.list_rooms(names);
    }

    Json show_room(const std::string& name) {
        const RoomId id{parse_number<std::uint64_t>(name, 16).value_or(0)};
        const std::vector<RoomSummary> rooms = host_.list_rooms();
        const auto listed = std::ranges::find(rooms, id, &RoomSummary::id);
        if (listed == rooms.end()) throw Refusal{404, "there is no room " + name + " on this host"};
        const Address process = Address::room(listed->process);
        StoredRooms stored{launch_.run};
        const std::uint32_t before = stored.read(process, id).value_or(StoredRooms::Checkpoint{}).sequence;
        host_.send(control::SaveRoomT{.room = {id, 0}});
        for (const TimePoint end = Clock::now() + checkpoint_timeout; Clock::now() < end;
             std::this_thread::sleep_for(5ms)) {
            if (const auto latest = stored.read(process, id); latest && latest->sequence > before)
                return stored.as_json(latest->room);
        }
        throw Failure{"the room has ended, or its process does not answer"};
    }

    Json set_saved_field(PlayerId player, const Request& request) {
        const auto game = body_field<std::string>(request, "game");
        const auto field = body_field<std::string>(request, "field");
        const Json value = Json::parse(body_field<std::string>(request, "value"), nullptr, false);
        if (value.is_discarded())
            throw Refusal{400, R"(the value must be JSON, such as 12, true or "text" with its quotes)"};
        const Json before =
            players_.set_saved(player, {game, field, value, body_field<std::uint32_t>(request, "version")});
        log::record({player},
                    fmt::format("the operator set {} of {} from {} to {}", field, game,
                                before.dump(-1, ' ', false, Json::error_handler_t::replace), value.dump()));
        return {{"player", player}, {"game", game}, {"field", field}, {"before", before}, {"after", value}};
    }

    void add_operator_routes(httplib::Server& server) {
        server.Post(R"(/players/(\d{1,20})/saved)",
                    on_player(std::bind_front(&Servers::set_saved_field, this)));
        server.Get("/shapes",
                   as_json([this](const Request&) { return Json{{"fields", players_.shape_fields()}}; }));
        server.Get("/room", as_json([this](const Request& request) {
                       return show_room(request.get_param_value("id"));
                   }));
        server.Post(R"(/players/(\d{1,20})/kick)", on_player([this](PlayerId player, const Request&) {
                        players_.kick(player, wire::KickReason::by_operator);
                        log::record({player}, "the operator kicked the player");
                        return Json{{"kicked", player}};
                    }));
        server.Get(R"(/players/(\d{1,20})/export)", on_player([this](PlayerId player, const Request&) {
                       return players_.export_all(player);
                   }));
        server.Delete(R"(/players/(\d{1,20}))", on_player([this](PlayerId player, const Request&) {
                          players_.erase(player);
                          log::record({player}, "the operator erased the player");
                          return Json{{"erased", player}};
                      }));
        server.Get("/rooms", as_json([this](const Request& request) {
                       Json rooms = Json::array();
                       for (const RoomSummary& room : list_rooms(request.has_param("world"))) {
                           rooms.push_back({{"room", fmt::format("{:016x}", raw(room.id))},
                                            {"mode", room.mode},
                                            {"process", room.process},
                                            {"private", room.is_private},
                                            {"age_s", room.age_ms / 1000},
                                            {"players", room.players}});
                           if (!room.host.empty()) rooms.back()["host"] = room.host;
                       }
                       return Json{{"rooms", rooms}};
                   }));
        server.Post("/closings", as_json([this](const Request& request) {
                        const auto name = body_field<std::string>(request, "room");
                        const RoomId room{parse_number<std::uint64_t>(name, 16).value_or(0)};
                        const auto is_among = [&](bool of_cluster) {
                            return std::ranges::count(list_rooms(of_cluster), room, &RoomSummary::id) != 0;
                        };
                        if (!is_among(false) && !is_among(true))
                            throw Refusal{404, "there is no room " + name};
                        host_.send(control::CloseRoomT{.room = {room, 0}});
                        log::record({.room = room}, "the operator closed the room");
                        return Json{{"closed", name}};
                    }));
        server.Post("/announcements", as_json([this](const Request& request) {
                        const auto text = body_field<std::string>(request, "text");
                        if (!is_display_text(text, max_announcement_bytes))
                            throw Refusal{400, "an announcement is one line of up to 1,024 bytes"};
                        host_.send(control::TellEveryoneT{.text = text});
                        log::record({}, "the operator announced: " + text);
                        return Json{{"announced", text}};
                    }));
        server.Post("/notes", as_json([](const Request& request) {
                        log::record({}, "the operator " + body_field<std::string>(request, "text"));
                        return Json::object();
                    }));
    }

    void serve_api(Listener& listener, const std::string& key) {
        listener.server.set_pre_routing_handler(
            [expected = "Bearer " + key](const Request& request, Response& response) {
                const std::string given = request.get_header_value("Authorization");
                if (given.size() == expected.size() &&
                    sodium_memcmp(given.data(), expected.data(), given.size()) == 0)
                    return httplib::Server::HandlerResponse::Unhandled;
                answer(response, 401, {{"error", "send the key as Authorization: Bearer KEY"}});
                return httplib::Server::HandlerResponse::Handled;
            });
        add_backend_routes(listener.server, "the API");
        listener.start(launch_.config.api.address, launch_.config.api.port);
    }

    void serve_metrics(Listener& listener) {
        listener.server.Get("/metrics", [this](const Request&, Response& response) {
            response.set_content(as_prometheus(read_host(launch_.run, launch_.config)),
                                 "text/plain; version=0.0.4");
        });
        listener.server.Get("/health", as_json([this](const Request&) {
                                const HostReadings host = read_host(launch_.run, launch_.config);
                                if (!host.fault.empty()) throw Failure{host.fault};
                                return Json{{"healthy", true}};
                            }));
        listener.server.Get("/ready", as_json([this](const Request&) {
                                const HostReadings host = read_host(launch_.run, launch_.config);
                                if (host.is_draining) throw Failure{"the host is draining"};
                                if (is_fault(host.redis)) throw Failure{std::string{describe(host.redis)}};
                                if (!host.fault.empty()) throw Failure{host.fault};
                                return Json{{"ready", true}};
                            }));
        listener.start(launch_.config.metrics.address, launch_.config.metrics.port);
    }

    const Launch& launch_;
    HostLink& host_;
    Players players_{launch_, host_};
    std::list<Listener> listeners_;
};

}  // namespace
}  // namespace ringside::admin

namespace ringside {

void run_admin(const Launch& launch) {
    Process process{launch, Role::admin};
    RedisClient redis{process.loop(), launch.redis};
    admin::HostLink host{process, redis, launch.run};
    admin::Servers servers{launch, host};
    process.run(host, {.flush = [&] { return redis.poll(process.now()); }});
}

std::string read_api_key(const Config::Api& api) {
    if (api.port == 0) return {};
    if (!is_loopback(api.address) && !api.behind_proxy) {
        throw Failure{
            "api.address: the API is plain HTTP, so beyond loopback its key could be read. Put a proxy that "
            "ends TLS in front, and set api.behind_proxy"};
    }
    std::ifstream file{api.key_file};
    std::string key;
    file >> std::setw(1024) >> key;
    key = std::string{without_byte_order_mark(key)};
    if (key.size() < admin::least_key_bytes)
        throw Failure{
            "api.key_file must name a readable file with a key of at least 32 characters, such as from "
            "`openssl rand -hex 32`"};
    return key;
}

void check_http_ports(const Config& config) {
    for (const auto& [name, http] :
         {std::pair{"metrics", config.metrics}, {"api", Config::Http{config.api}}}) {
        if (http.port == 0) continue;
        admin::Listener probe;
        if (!probe.start(http.address, http.port))
            throw Failure{
                fmt::format("{}.port: {} is in use, or the address is not this machine's. Choose another",
                            name, http.port)};
    }
}

}  // namespace ringside
