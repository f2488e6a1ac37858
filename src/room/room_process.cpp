#include "process/game_watch.h"
#include "process/process.h"
#include "room/replay/replay_writer.h"
#include "room/room_server.h"

namespace ringside {

void run_room(const Launch& launch) {
    const MapCache maps =
        MapCache::share(launch.config, launch.catalog, launch.run.path(), MapCache::Files::read_once);
    Process process{launch, Role::room};
    SharedRoomMemory memory{launch.run.path() / (process.self().name() + ".rooms")};
    ReplayWriter replays{launch.data / "replays", launch.config.replays};
    const GameWatch watch{launch.config.timeouts.game_cpu, launch.config.timeouts.watchdog};
    RoomServer server{process, launch.config, launch.catalog, maps, memory, &replays};
    process.run(server);
}

}  // namespace ringside
