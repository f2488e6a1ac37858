#include "process/process.h"
#include "room/room_server.h"

namespace ringside {

void run_room(const Launch& launch) {
    const MapShelf maps =
        MapShelf::share(launch.config, launch.catalog, launch.run.path(), MapShelf::Files::read_once);
    Process process{launch, Role::room};
    RoomServer server{process, launch.config, launch.catalog, maps};
    process.run(server);
}

}  // namespace ringside
