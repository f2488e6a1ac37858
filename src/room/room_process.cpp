#include "process/process.h"
#include "room/replay_writer.h"
#include "room/room_server.h"
#include "room/suspect.h"

namespace ringside {

void run_room(const Launch& launch) {
    const MapShelf maps =
        MapShelf::share(launch.config, launch.catalog, launch.run.path(), MapShelf::Files::read_once);
    Process process{launch, Role::room};
    SharedRoomMemory memory{launch.run.path() / (process.self().name() + ".rooms")};
    ReplayWriter replays{launch.data / "replays", launch.config.replays};
    watch_games(launch.config.timeouts.game_cpu);
    RoomServer server{process, launch.config, launch.catalog, maps, memory, &replays};
    process.run(server);
}

}  // namespace ringside
